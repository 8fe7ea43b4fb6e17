import { and, eq, inArray } from "drizzle-orm";
import { reviewLinks } from "@/lib/db";
import type { Actor } from "../actor";
import type { Context } from "../context";
import { hashToken } from "../crypto";

const WITHHELD_LAB = { slug: "", name: "Lab withheld for review" };

/** Undefined unless the actor holds a reviewers' link to the entry. Else, what to show in place of its lab. */
export async function asReviewer({ db }: Context, { reviewTokens = [] }: Actor, entryId: string) {
  if (reviewTokens.length === 0) return undefined;
  const held = await db
    .select({ anonymous: reviewLinks.anonymous })
    .from(reviewLinks)
    .where(
      and(eq(reviewLinks.entryId, entryId), inArray(reviewLinks.tokenHash, reviewTokens.map(hashToken))),
    );
  if (held.length === 0) return undefined;
  return held.some(({ anonymous }) => anonymous) ? { lab: WITHHELD_LAB } : {};
}

/** The entry that a link leads to, if it has not been revoked. */
export async function entryOfLink({ db }: Context, token: string): Promise<string | undefined> {
  const [link] = await db
    .select()
    .from(reviewLinks)
    .where(eq(reviewLinks.tokenHash, hashToken(token)));
  return link?.entryId;
}
