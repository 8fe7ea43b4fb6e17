import { and, eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import type { Role } from "@/lib/contracts/status";
import { labs, memberships } from "@/lib/db";
import type { Context } from "./context";

interface Reviewer {
  /** The secrets of the reviewers' links that this browser has opened. None has been checked yet. */
  reviewTokens?: string[];
}

export interface UserActor extends Reviewer {
  kind: "user";
  userId: string;
  /** A maintainer's token has these powers only if it was made with them. */
  maintainer: boolean;
  /** The one lab that a token acts in; null for a browser session. */
  tokenLabId: string | null;
}

export type Actor = UserActor | ({ kind: "visitor" } & Reviewer);

export const VISITOR: Actor = { kind: "visitor" };

export const isMaintainer = (actor: Actor) => actor.kind === "user" && actor.maintainer;

/** The same reply for what does not exist and what the caller may not know of. */
export const notFound = (what: string) =>
  new Refusal("not-found", `There is no such ${what}, or it is not yours to see.`);

export function requireUser(actor: Actor): UserActor {
  if (actor.kind === "user") return actor;
  throw new Refusal("unauthenticated", "Sign in, or send an API token as `Authorization: Bearer TOKEN`.");
}

export function requireMaintainer(actor: Actor): UserActor {
  const user = requireUser(actor);
  if (user.maintainer) return user;
  throw new Refusal("forbidden", "Only a maintainer can do this.");
}

/** Keeps a leaked token from granting access that would outlive its revocation. */
export function requireFullAccess(actor: Actor): UserActor {
  const user = requireUser(actor);
  if (user.tokenLabId === null || user.maintainer) return user;
  throw new Refusal(
    "forbidden",
    "A lab's API token cannot change accounts or access. Sign in to the portal to do this.",
  );
}

/** The labs that the actor acts for, by name. */
export async function labsOf({ db }: Context, actor: Actor) {
  if (actor.kind !== "user") return [];
  const scope = actor.tokenLabId === null || actor.maintainer ? undefined : eq(labs.id, actor.tokenLabId);
  return db
    .select({
      id: labs.id,
      slug: labs.slug,
      name: labs.name,
      unlimited: labs.unlimited,
      role: memberships.role,
    })
    .from(memberships)
    .innerJoin(labs, eq(labs.id, memberships.labId))
    .where(and(eq(memberships.userId, actor.userId), scope))
    .orderBy(labs.slug);
}

export async function roleIn(ctx: Context, actor: Actor, labId: string | null): Promise<Role | null> {
  return (await labsOf(ctx, actor)).find((lab) => lab.id === labId)?.role ?? null;
}

/** Whether the actor sees what is private to a lab. */
export async function canManage(ctx: Context, actor: Actor, labId: string | null): Promise<boolean> {
  return isMaintainer(actor) || (await roleIn(ctx, actor, labId)) !== null;
}
