import { and, count, eq, not, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { DataEntry } from "@/lib/contracts/board-data";
import { attempts, outsideRuns, runs, submissions, type entries } from "@/lib/db";
import type { Context } from "../context";
import { isRerun } from "../corrections/is-rerun";

export type Entry = typeof entries.$inferSelect;

export const isRankedRunOf = (entryId: string) =>
  and(eq(submissions.entryId, entryId), eq(submissions.smoke, false));

/** An attempt that goes on after a pause is no retry: only one that follows a fault is. */
export function retriedRuns({ db }: Context, entryId: string) {
  const before = alias(attempts, "before");
  return db
    .select({ run: runs.id, retries: count() })
    .from(attempts)
    .innerJoin(before, and(eq(before.runId, attempts.runId), eq(before.number, sql`${attempts.number} - 1`)))
    .innerJoin(runs, eq(runs.id, attempts.runId))
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(and(isRankedRunOf(entryId), eq(before.handedBack, false)))
    .groupBy(runs.id)
    .orderBy(runs.position);
}

async function countRuns(ctx: Context, { id, outside }: Entry) {
  if (outside)
    return { registered: await ctx.db.$count(outsideRuns, eq(outsideRuns.entryId, id)), retries: 0 };
  const [own] = await ctx.db
    .select({ runs: count() })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(and(isRankedRunOf(id), not(isRerun)));
  const retried = await retriedRuns(ctx, id);
  return { registered: own?.runs ?? 0, retries: retried.reduce((sum, { retries }) => sum + retries, 0) };
}

/** What the ledger adds to an entry's data. A paper's row has no lab, and so no tally. */
export async function ledgerData(
  ctx: Context,
  entry: Entry,
  { otherEntries }: { otherEntries: number },
): Promise<Pick<DataEntry, "ledger" | "trainingCutoff">> {
  const { labId, trainingCutoff } = entry;
  return {
    ...(labId !== null && { ledger: { ...(await countRuns(ctx, entry)), otherEntries } }),
    ...(trainingCutoff !== null && { trainingCutoff }),
  };
}
