import { sql, type SQL } from "drizzle-orm";
import type { ExpiringKind } from "@/lib/contracts/retention";
import { isOpenFlag } from "../integrity/flags";

// Conditions on a row of `runs`, joined to its `submissions`.

/** The run may yet be given to a runner: it has not ended, or it is held and can be released. */
const mayRun = (run: string, submission: string) =>
  sql.raw(`(${submission}.finished_at is null
    or (${run}.status = 'infrastructure' and ${submission}.cancelled_at is null))`);

const onBoard = (version: string) =>
  sql.raw(`${version} in (
    select pin.task_version_id from edition_tasks pin join editions edition on edition.id = pin.edition_id
    where edition.number = (select max(number) from editions later where later.benchmark_id = edition.benchmark_id))`);

const stillCarried = sql`(carried.owed or not carried.applied or ${onBoard("carried.task_version_id")})`;

/** A board rests on it, so it can be regraded, extended and audited. A private or withdrawn entry's may again. */
const COUNTS = [
  sql`(not submissions.smoke and ${onBoard("runs.task_version_id")})`,
  sql`exists (select from carried_runs carried where carried.run_id = runs.id and ${stillCarried})`,
  sql`exists (select from carried_runs carried where carried.trial_id = runs.id and ${stillCarried})`,
];

const IN_USE = [
  mayRun("runs", "submissions"),
  sql`exists (select from runs later join submissions its on its.id = later.submission_id
    where later.extends_run_id = runs.id and ${mayRun("later", "its")})`,
  sql`exists (select from check_runs probe join task_checks task_check on task_check.id = probe.check_id
    where probe.run_id = runs.id and task_check.state = 'running')`,
];

const UNDER_REVIEW = [
  sql`runs.status = 'disqualified'`,
  sql`exists (select from pending_scans where pending_scans.run_id = runs.id)`,
  // No list shows a trial's flags, so nobody would ever close them.
  sql`exists (select from flags where flags.run_id = runs.id and not submissions.trial and ${isOpenFlag})`,
  sql`exists (select from inspections join runs trial on trial.id = inspections.trial_id
    where inspections.run_id = runs.id and trial.finished_at is null)`,
];

/** Nothing needs the run's files of this kind. Nothing is graded or extended from a checkpoint. */
export function unneeded(kind: ExpiringKind): SQL {
  const needs = [...IN_USE, ...UNDER_REVIEW, ...(kind === "checkpoint" ? [] : COUNTS)];
  return sql.join(
    needs.map((need) => sql`not (${need})`),
    sql` and `,
  );
}
