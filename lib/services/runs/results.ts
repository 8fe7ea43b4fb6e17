import { and, eq, inArray, isNull, not, or, sql, type Column, type SQL } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { GradeNotes } from "@/lib/contracts/findings";
import { isCounted, OPEN_RUN_STATUSES, type RunStatus } from "@/lib/contracts/status";
import { attempts, carriedRuns, grades, runs, submissions } from "@/lib/db";
import { among } from "@/lib/db/among";
import { scoreRun, type RawResults } from "@/lib/scoring";
import { pinnedTask, type Edition } from "../benchmarks/load";
import type { Context } from "../context";

const trial = alias(runs, "trial");
const sibling = alias(runs, "sibling");
const siblingCarried = alias(carriedRuns, "sibling_carried");
const siblingTrial = alias(runs, "sibling_trial");
const trials = alias(submissions, "trials");

/** What a grader decided, so that another grader can decide otherwise. */
export const GRADER_DECIDED = ["graded", "failed"] as const satisfies RunStatus[];

/** A held run may be one that its grader crashed on. */
const REGRADABLE = [...GRADER_DECIDED, "infrastructure"] as const;

type Runs = Record<"status", Column>;
type Carried = Record<"taskVersionId" | "applied" | "correctionId" | "owed", Column>;

const versionsOf = (edition: Edition | undefined) => edition?.tasks.map(({ versionId }) => versionId) ?? [];

const carriesTo = (carried: Carried, edition: Edition | undefined) =>
  and(
    inArray(carried.taskVersionId, versionsOf(edition)),
    or(
      eq(carried.applied, true),
      edition?.previewOf ? eq(carried.correctionId, edition.previewOf) : undefined,
    ),
  );

const isRegraded = sql`(${inArray(runs.status, REGRADABLE)} and ${trial.id} is not null)`;

const isOwed = (run: Runs, carried: Carried) =>
  and(eq(carried.owed, true), inArray(run.status, GRADER_DECIDED));

const isOnTrial = (run: Runs, itsTrial: Runs) =>
  and(inArray(run.status, REGRADABLE), inArray(itsTrial.status, OPEN_RUN_STATUSES));

const status = sql<RunStatus>`case
  when ${or(isOwed(runs, carriedRuns), isOnTrial(runs, trial))} then 'grading'
  when ${isRegraded} then ${trial.status}
  else ${runs.status}
end`;

const gradedAs = sql<string>`coalesce(${trial.id}, ${runs.id})`;

// An attempt can be lost after its grade arrived, so a grade counts only once its run is graded.
const ofGrade = <Part extends typeof grades.results | typeof grades.notes>(column: Part) =>
  sql`case when ${status} = 'graded' then (
    select ${column} from ${grades} where ${grades.runId} = ${gradedAs} order by ${grades.id} desc limit 1
  ) end`.mapWith(column);

const currentResults: SQL<RawResults | null> = ofGrade(grades.results);
const currentNotes: SQL<GradeNotes | null> = ofGrade(grades.notes);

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

function endedAt({ db }: Context, edition: Edition | undefined): SQL | Column {
  if (!edition?.stopping?.length) return submissions.finishedAt;
  const going = db
    .select({ id: sibling.submissionId })
    .from(sibling)
    .where(and(inArray(sibling.status, OPEN_RUN_STATUSES), not(among(sibling.id, edition.stopping))));
  return sql`case when ${submissions.id} not in (${going})
    then coalesce(${submissions.finishedAt}, ${submissions.createdAt}) end`;
}

/** Null while any of the submission's runs waits for this edition's grader. */
function submissionFinishedAt(ctx: Context, edition: Edition | undefined): SQL<Date | null> {
  const { db } = ctx;
  // Both start from the few that wait, and are asked once for the whole query rather than for each run.
  const carried = () =>
    db
      .select({ id: sibling.submissionId })
      .from(siblingCarried)
      .innerJoin(sibling, eq(sibling.id, siblingCarried.runId));
  const onEdition = carriesTo(siblingCarried, edition);
  const waiting = carried()
    .where(and(onEdition, isOwed(sibling, siblingCarried)))
    .unionAll(
      carried()
        .innerJoin(siblingTrial, eq(siblingTrial.id, siblingCarried.trialId))
        .innerJoin(
          trials,
          and(eq(trials.id, siblingTrial.submissionId), eq(trials.trial, true), isNull(trials.finishedAt)),
        )
        .where(and(onEdition, isOnTrial(sibling, siblingTrial))),
    );
  return sql`case when ${submissions.id} not in (${waiting}) then ${endedAt(ctx, edition)} end`.mapWith(
    submissions.finishedAt,
  );
}

const isPinned = (edition: Edition | undefined) =>
  sql<boolean>`(${carriedRuns.runId} is not null or ${inArray(runs.taskVersionId, versionsOf(edition))})`;

/**
 * Runs in the order they were submitted. One that is `pinned` counts on the edition, and is given as it stands there:
 * with that version of its task, and the status and raw values that its grader gave. Any other is given as it ran.
 */
export function runsWithResults(ctx: Context, where: SQL | undefined, edition?: Edition) {
  return ctx.db
    .select({
      id: runs.id,
      position: runs.position,
      number: runs.number,
      seed: runs.seed,
      status,
      detail: sql<string | null>`case when ${isRegraded} then ${trial.detail} else ${runs.detail} end`,
      pinned: isPinned(edition),
      taskVersionId: sql<string>`coalesce(${carriedRuns.taskVersionId}, ${runs.taskVersionId})`,
      /** The run that holds its grade and its grader's findings: itself, or the trial that regraded it. */
      gradedAs,
      /** What `gradedAs` holds is then still an earlier grader's. */
      owesRegrade: sql<boolean>`coalesce(${carriedRuns.owed}, false)`,
      submissionId: submissions.id,
      entryId: submissions.entryId,
      editionId: submissions.editionId,
      submissionFinishedAt: submissionFinishedAt(ctx, edition),
      results: currentResults,
      notes: currentNotes,
      agentMs,
      mayHaveSpent: sql<boolean>`${submissions.grant} is not null or ${runs.extendsRunId} is not null`,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .leftJoin(carriedRuns, and(eq(carriedRuns.runId, runs.id), carriesTo(carriedRuns, edition)))
    .leftJoin(trial, eq(trial.id, carriedRuns.trialId))
    .where(where)
    .orderBy(runs.position);
}

/** The runs that are on an edition's tasks, smoke runs aside. Those that `entersStatistics` make its board. */
export const runsOn = (ctx: Context, edition: Edition, where?: SQL) =>
  runsWithResults(ctx, and(eq(submissions.smoke, false), isPinned(edition), where), edition);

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
