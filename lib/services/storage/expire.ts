import { and, count, eq, lt, sql, type SQL } from "drizzle-orm";
import type { Amount } from "@/lib/contracts/api/storage";
import { artifacts, expiredFiles, only, retentionRules, runs, submissions, workspaces } from "@/lib/db";
import { among } from "@/lib/db/among";
import { DAY_SEC, secondsFromNow, transact, type Context } from "../context";
import { unneeded } from "./needed";

export type RetentionRule = typeof retentionRules.$inferSelect;

export const rulesOf = ({ db }: Context): Promise<RetentionRule[]> => db.select().from(retentionRules);

function dueUnder(ctx: Context, { kind, days }: RetentionRule, which?: SQL) {
  const table = kind === "workspace" ? workspaces : artifacts;
  const ofKind = kind === "workspace" ? undefined : eq(artifacts.kind, kind);
  const old = lt(runs.finishedAt, secondsFromNow(ctx, -days * DAY_SEC));
  const due = ctx.db
    .select({ runId: table.runId, bytes: table.archiveBytes })
    .from(table)
    .innerJoin(runs, eq(runs.id, table.runId))
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(and(which, ofKind, old, unneeded(kind)));
  return { table, ofKind, due };
}

export async function countDue(ctx: Context, rule: RetentionRule): Promise<Amount> {
  const due = dueUnder(ctx, rule).due.as("due");
  const bytes = sql`coalesce(sum(${due.bytes}), 0)`.mapWith(Number);
  return only(await ctx.db.select({ files: count(), bytes }).from(due));
}

/** Takes files from up to `most` runs, and notes on each that they expired. Their blobs are left in doubt. */
export function expire(
  ctx: Context,
  rule: RetentionRule,
  most: number,
): Promise<{ blob: string; bytes: number }[]> {
  const idsOf = (rows: { runId: string }[]) => [...new Set(rows.map(({ runId }) => runId))];
  return transact(ctx, async (ctx) => {
    const { table, ofKind, due } = dueUnder(ctx, rule);
    const locked = idsOf(await due.limit(most).for("no key update", { of: runs, skipLocked: true }));
    // Asked again, as what was done to a run just before it was locked shows only now.
    const ids = idsOf(await dueUnder(ctx, rule, among(runs.id, locked)).due);
    if (ids.length === 0) return [];

    const taken = await ctx.db
      .delete(table)
      .where(and(ofKind, among(table.runId, ids)))
      .returning({ runId: table.runId, blob: table.blob, bytes: table.archiveBytes });
    const note = { ...rule, expiredAt: ctx.clock.now() };
    await ctx.db
      .insert(expiredFiles)
      .values(taken.map(({ runId, bytes }) => ({ ...note, runId, archiveBytes: bytes })))
      .onConflictDoNothing();
    for (const { blob } of taken) await ctx.blobs.doubt(blob);
    return taken;
  });
}
