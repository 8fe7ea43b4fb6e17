import { desc, eq, inArray, sql } from "drizzle-orm";
import type { FlagDecision, ReviewedFlag } from "@/lib/contracts/api/integrity";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import type { FlagState } from "@/lib/contracts/review";
import { flagDecisions, users } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import { requireMaintainer, type Actor, type UserActor } from "../actor";
import { audit } from "../audit";
import { transact, type Context, type Transaction } from "../context";
import { flagsOf, isCurrentFlag } from "../detectors/read";
import { openRun } from "../runs/access";
import { lockRun } from "../runs/settle";
import { placeOf } from "./subject";

/** For a query of `flags`: whether it waits for a person. */
export const isOpenFlag = sql<boolean>`(${isCurrentFlag} and coalesce((
  select newest.state from flag_decisions newest where newest.flag_id = "flags"."id" order by newest.id desc limit 1
), 'open') = 'open')`;

export const isOpen = ({ state, current }: ReviewedFlag) => current && state === "open";

/** The gravest first. The caller decides who may see them. */
export async function reviewedFlags(ctx: Context, runIds: string[]): Promise<ReviewedFlag[]> {
  const { flagId, state, reason, createdAt } = flagDecisions;
  const decisions = await ctx.db
    .selectDistinctOn([flagId], { flagId, state, reason, createdAt, by: users.name })
    .from(flagDecisions)
    .innerJoin(users, eq(users.id, flagDecisions.userId))
    .where(inArray(flagDecisions.runId, runIds))
    .orderBy(flagId, desc(flagDecisions.id));
  const newest = new Map(decisions.map((decision) => [decision.flagId, decision]));
  return (await flagsOf(ctx, runIds)).map((flag) => {
    const last = newest.get(flag.id);
    const decision = last ? { reason: last.reason, by: last.by, at: last.createdAt.toISOString() } : null;
    return { ...flag, state: last?.state ?? "open", decision };
  });
}

export async function chooseFlags(ctx: Context, runId: string, ids: number[]): Promise<ReviewedFlag[]> {
  const all = await reviewedFlags(ctx, [runId]);
  const unknown = ids.find((id) => !all.some((flag) => flag.id === id));
  if (unknown !== undefined) throw new Refusal("invalid", `This run has no flag ${unknown}.`);
  return all.filter(({ id }) => ids.includes(id));
}

export function recordDecisions(
  { db, clock }: Transaction,
  { userId }: UserActor,
  flags: ReviewedFlag[],
  state: FlagState,
  reason: string,
) {
  const createdAt = clock.now();
  const rows = flags.map(({ id, runId }) => ({ flagId: id, runId, state, reason, userId, createdAt }));
  return insertMany(db, flagDecisions, rows);
}

export async function decideFlags(
  ctx: Context,
  actor: Actor,
  id: string,
  { flags, state, reason }: FlagDecision,
) {
  const by = requireMaintainer(actor);
  const opened = await openRun(ctx, actor, id);
  return transact(ctx, async (ctx) => {
    await lockRun(ctx, id);
    const chosen = await chooseFlags(ctx, id, flags);
    const confirmed = chosen.find((flag) => flag.state === "confirmed");
    if (confirmed)
      throw new Refusal(
        "conflict",
        `The run is disqualified on flag ${confirmed.id}. Reinstating it dismisses that flag.`,
      );
    const changed = chosen.filter((flag) => flag.state !== state);
    if (changed.length === 0) return DONE;
    await recordDecisions(ctx, by, changed, state, reason);
    await audit(ctx, by, state === "open" ? "flag.reopened" : "flag.dismissed", id, {
      ...placeOf(opened),
      flags: changed.map((flag) => flag.id),
      reason,
    });
    return DONE;
  });
}
