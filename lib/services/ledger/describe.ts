import { and, count, eq } from "drizzle-orm";
import type { EntryView } from "@/lib/contracts/api/boards";
import type { Ledger } from "@/lib/contracts/api/ledger";
import type { Tally } from "@/lib/contracts/ledger";
import { isCounted, type RunStatus } from "@/lib/contracts/status";
import { reruns, runs, submissions } from "@/lib/db";
import type { Context } from "../context";
import { retriedRuns } from "./tally";
import { withdrawalsOf } from "./withdrawals";

const MOST_RETRIED = 100;

export interface LedgerRun extends Pick<EntryView["runs"][number], "task" | "status" | "counted"> {
  id?: string;
  /** On a task and a version that the board has now. */
  current: boolean;
}

function fateOf({ status, counted, current }: LedgerRun): keyof Ledger["runs"] {
  if (status === "cancelled") return "cancelled";
  if (!current) return "superseded";
  if (status === "infrastructure") return "held";
  return counted && isResult(status) ? status : "underWay";
}

const isResult = (status: RunStatus): status is "graded" | "failed" | "disqualified" => isCounted(status);

/** The totals are taken from `all`, so that they add up. A correction's rerun stands in the place of its original. */
export async function describeLedger(
  ctx: Context,
  entryId: string,
  { otherEntries }: Tally,
  all: LedgerRun[],
): Promise<Ledger> {
  const fates = { graded: 0, failed: 0, disqualified: 0, underWay: 0, held: 0, cancelled: 0, superseded: 0 };
  const replaced = await ctx.db
    .select({ id: runs.id })
    .from(reruns)
    .innerJoin(runs, eq(runs.id, reruns.ofRunId))
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(eq(submissions.entryId, entryId));
  const gone = new Set<string | undefined>(replaced.map(({ id }) => id));
  const registered = all.filter(({ id }) => !gone.has(id));
  for (const run of registered) fates[fateOf(run)]++;
  const tasks = new Map(all.map(({ id, task }) => [id, task]));
  const retried = await retriedRuns(ctx, entryId);
  const [smoke] = await ctx.db
    .select({ runs: count() })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(and(eq(submissions.entryId, entryId), eq(submissions.smoke, true)));
  return {
    registered: registered.length,
    retries: retried.reduce((sum, { retries }) => sum + retries, 0),
    otherEntries,
    runs: fates,
    reruns: gone.size,
    smokeRuns: smoke?.runs ?? 0,
    retried: retried
      .slice(0, MOST_RETRIED)
      .map(({ run, retries }) => ({ run, task: tasks.get(run) ?? "", retries })),
    withdrawals: await withdrawalsOf(ctx, entryId),
  };
}
