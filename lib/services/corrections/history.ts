import { and, eq, isNotNull, or } from "drizzle-orm";
import type { RunView } from "@/lib/contracts/api/runs";
import { carriedRuns, corrections, editions, reruns, runs } from "@/lib/db";
import { loadEdition, pinnedTask, type Edition } from "../benchmarks/load";
import type { Context } from "../context";
import type { OpenedRun } from "../runs/access";
import { describeRun, runsWithResults } from "../runs/results";

/** A run's outcome on the edition that it was submitted to, and on each later one that changed it. */
export async function gradeHistory(ctx: Context, opened: OpenedRun): Promise<RunView["grades"]> {
  const { run, entry, edition: shown } = opened;
  const grade = (stood: typeof run, edition: Edition) => {
    const { status, score } = describeRun(stood, edition, false);
    return {
      edition: edition.number,
      taskVersion: pinnedTask(edition, stood.taskVersionId).hash,
      status,
      score,
    };
  };
  const last = grade(run, shown);
  if (opened.submission.smoke) return [{ ...last, current: false }];
  if (shown.id === run.editionId && run.pinned) return [{ ...last, current: true }];

  const first = await loadEdition(ctx, run.editionId);
  const later = await ctx.db
    .select({ id: editions.id, number: editions.number })
    .from(editions)
    .innerJoin(corrections, eq(corrections.editionId, editions.id))
    .leftJoin(carriedRuns, and(eq(carriedRuns.correctionId, corrections.id), eq(carriedRuns.runId, run.id)))
    .where(
      and(
        eq(editions.benchmarkId, entry.benchmarkId),
        or(isNotNull(carriedRuns.runId), isNotNull(corrections.rules)),
      ),
    )
    .orderBy(editions.number);
  const stops = [first];
  for (const { id, number } of later) if (number! > first.number) stops.push(await loadEdition(ctx, id));
  if (run.pinned) stops.push(shown);

  const history: (typeof last)[] = [];
  for (const edition of stops) {
    const [stood] = await runsWithResults(ctx, eq(runs.id, run.id), edition);
    const next = stood?.pinned && grade(stood, edition);
    const previous = history.at(-1);
    if (next && (next.taskVersion !== previous?.taskVersion || next.score !== previous.score))
      history.push(next);
  }
  return history.map((one, index) => ({ ...one, current: run.pinned && index === history.length - 1 }));
}

/** Both are of the same entry, so whoever sees one sees the other. */
export async function rerunLinks({ db }: Context, id: string): Promise<Pick<RunView, "rerunOf" | "rerunAs">> {
  const links = await db
    .select()
    .from(reruns)
    .where(or(eq(reruns.runId, id), eq(reruns.ofRunId, id)));
  return {
    rerunOf: links.find(({ runId }) => runId === id)?.ofRunId ?? null,
    rerunAs: links.findLast(({ ofRunId }) => ofRunId === id)?.runId ?? null,
  };
}
