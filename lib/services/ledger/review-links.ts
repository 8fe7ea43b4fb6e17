import { and, eq } from "drizzle-orm";
import type { ReviewLink } from "@/lib/contracts/api/ledger";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { MAX_REVIEW_LINKS } from "@/lib/contracts/ledger";
import { only, reviewLinks } from "@/lib/db";
import { notFound, requireFullAccess, requireUser, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { hashToken, newToken } from "../crypto";
import { lockEntry, lockOwnEntry, openEntry } from "../entries/access";

function describe({ id, label, anonymous, createdAt }: typeof reviewLinks.$inferSelect): ReviewLink {
  return { id, label, anonymous, createdAt: createdAt.toISOString() };
}

export async function listReviewLinks(ctx: Context, actor: Actor, id: string) {
  const { canManage } = await openEntry(ctx, requireUser(actor), id);
  if (!canManage) throw new Refusal("forbidden", "Only the lab that submitted an entry can list its links.");
  const found = await ctx.db
    .select()
    .from(reviewLinks)
    .where(eq(reviewLinks.entryId, id))
    .orderBy(reviewLinks.createdAt, reviewLinks.label);
  return { items: found.map(describe) };
}

export async function createReviewLink(
  ctx: Context,
  actor: Actor,
  id: string,
  { label, anonymous }: Pick<ReviewLink, "label" | "anonymous">,
) {
  const user = requireFullAccess(actor);
  return transact(ctx, async (ctx) => {
    const { isPublic } = await lockOwnEntry(ctx, user, id, "show it to reviewers");
    if (isPublic) throw new Refusal("conflict", "This entry is public. Give reviewers its own address.");
    if ((await ctx.db.$count(reviewLinks, eq(reviewLinks.entryId, id))) >= MAX_REVIEW_LINKS) {
      throw new Refusal(
        "conflict",
        `An entry can have ${MAX_REVIEW_LINKS} links for reviewers. Revoke one first.`,
      );
    }
    const token = newToken();
    const row = { entryId: id, tokenHash: hashToken(token), label, anonymous, userId: user.userId };
    const made = only(
      await ctx.db
        .insert(reviewLinks)
        .values({ ...row, createdAt: ctx.clock.now() })
        .returning(),
    );
    await audit(ctx, user, "entry.review-link-created", id, { link: made.id, label, anonymous });
    return { ...describe(made), link: `${ctx.policy.publicUrl}/reviewers/${token}` };
  });
}

export async function revokeReviewLink(ctx: Context, actor: Actor, id: string, link: string) {
  const user = requireUser(actor);
  return transact(ctx, async (ctx) => {
    await lockEntry(ctx, user, id, "revoke its links");
    const gone = await ctx.db
      .delete(reviewLinks)
      .where(and(eq(reviewLinks.id, link), eq(reviewLinks.entryId, id)))
      .returning();
    if (gone.length === 0) throw notFound("link");
    await audit(ctx, user, "entry.review-link-revoked", id, { link });
    return DONE;
  });
}
