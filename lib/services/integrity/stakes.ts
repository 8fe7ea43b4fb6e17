import { and, eq, gt } from "drizzle-orm";
import type { ReviewItem, Stake } from "@/lib/contracts/api/integrity";
import { runs, submissions } from "@/lib/db";
import { runsNeeded, scoreRun, taskScore, TIE, type Stat } from "@/lib/scoring";
import type { Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { inPieces, type Pause } from "../jobs/pace";
import { entersStatistics, runsOn, type RunWithResults } from "../runs/results";

/**
 * What rests on one of a task's scores. Best@k gives weight to all but the k − 1 lowest. Runs that tie all set it,
 * though none does alone: an agent that cheats alike three times must not sink in the queue for that.
 */
export function stakeOf(stat: Stat, scores: number[], at: number, missing: number): Stake {
  const score = scores[at]!;
  const better = scores.filter((other) => other > score + TIE).length;
  const weighs = better <= scores.length - runsNeeded(stat);
  return {
    kind: weighs && score > missing + TIE ? "sets" : "counts",
    stat,
    now: taskScore(scores, stat),
    without: taskScore(scores.with(at, missing), stat),
  };
}

/** Each counted run of an entry on these tasks as it stands on the board, with its score and what rests on it. */
export async function stakesOf(
  ctx: Context,
  { edition, defaultStat }: Benchmark,
  entryId: string,
  slugs: ReadonlySet<string>,
  pause: Pause,
) {
  const asked = { ...edition, tasks: edition.tasks.filter(({ slug }) => slugs.has(slug)) };
  const own = eq(submissions.entryId, entryId);
  const found = await inPieces(ctx, (last) => runsOn(ctx, asked, and(own, gt(runs.position, last))), pause);
  const stakes = new Map<
    string,
    Pick<RunWithResults, "status" | "gradedAs"> & Pick<ReviewItem, "score" | "stake">
  >();
  for (const task of asked.tasks) {
    const counted = found.filter((run) => run.taskVersionId === task.versionId && entersStatistics(run));
    const scores = counted.map(({ results }) => scoreRun(task, results, edition.rules).score);
    const missing = scoreRun(task, null, edition.rules).score;
    for (const [at, { id, status, gradedAs, results }] of counted.entries()) {
      const stake = stakeOf(defaultStat, scores, at, missing);
      stakes.set(id, { status, gradedAs, score: results && scores[at]!, stake });
    }
    await pause();
  }
  return stakes;
}
