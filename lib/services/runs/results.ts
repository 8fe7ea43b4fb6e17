import { eq, sql, type SQL } from "drizzle-orm";
import type { GradeNotes } from "@/lib/contracts/findings";
import { isCounted } from "@/lib/contracts/status";
import { attempts, grades, runs, submissions } from "@/lib/db";
import { scoreRun, type RawResults } from "@/lib/scoring";
import { pinnedTask, type Edition } from "../benchmarks/load";
import type { Context } from "../context";

// An attempt can be lost after its grade arrived, so a grade counts only once its run is graded.
const currentResults: SQL<RawResults | null> = sql`case when ${runs.status} = 'graded' then (
  select ${grades.results} from ${grades} where ${grades.runId} = ${runs.id} order by ${grades.id} desc limit 1
) end`.mapWith(grades.results);

const currentNotes: SQL<GradeNotes | null> = sql`case when ${runs.status} = 'graded' then (
  select ${grades.notes} from ${grades} where ${grades.runId} = ${runs.id} order by ${grades.id} desc limit 1
) end`.mapWith(grades.notes);

// `usedSec` includes the attempts and the run that this attempt went on from. Older runners do not send it.
// An attempt that was lost sent no timings, but may have said when its agent ended.
const agentMs: SQL<number | null> = sql`(
  select coalesce(
    round((${attempts.usage} ->> 'usedSec')::numeric * 1000),
    (${attempts.timings} ->> 'agentMs')::numeric,
    (${attempts.agentEnd} ->> 'durationMs')::numeric
  ) from ${attempts}
  where ${attempts.runId} = ${runs.id} and not ${attempts.gradeOnly} order by ${attempts.number} desc limit 1
)`.mapWith(Number);

/** Runs in the order they were submitted, each with the raw values that count for it. */
export function runsWithResults({ db }: Context, where: SQL | undefined) {
  return db
    .select({
      id: runs.id,
      position: runs.position,
      number: runs.number,
      seed: runs.seed,
      status: runs.status,
      detail: runs.detail,
      taskVersionId: runs.taskVersionId,
      submissionId: submissions.id,
      entryId: submissions.entryId,
      editionId: submissions.editionId,
      submissionFinishedAt: submissions.finishedAt,
      results: currentResults,
      notes: currentNotes,
      agentMs,
      mayHaveSpent: sql<boolean>`${submissions.grant} is not null or ${runs.extendsRunId} is not null`,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(where)
    .orderBy(runs.position);
}

export type RunWithResults = Awaited<ReturnType<typeof runsWithResults>>[number];

/** Half a submission would favour whichever runs end first, so none counts until the last has ended. */
export const entersStatistics = (run: RunWithResults) =>
  run.submissionFinishedAt !== null && isCounted(run.status);

/** `detail` may quote a runner or a grader, so it is for those who may read the log. */
export function describeRun(run: RunWithResults, edition: Edition, withDetail: boolean) {
  const { id, number, seed, status, detail, results } = run;
  const task = pinnedTask(edition, run.taskVersionId);
  const scored = results && scoreRun(task, results, edition.rules, run.notes?.tests);
  return {
    id,
    task: task.slug,
    number,
    seed,
    status,
    score: scored?.score ?? null,
    completion: scored?.completion ?? null,
    detail: withDetail ? detail : null,
  };
}
