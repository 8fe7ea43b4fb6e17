import { bigint, boolean, index, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { MonitorFlagView } from "@/lib/contracts/api/run-rubrics";
import type { FailureMode } from "@/lib/contracts/failure-modes";
import { FLAG_STATES } from "@/lib/contracts/review";
import { RUN_STATUSES } from "@/lib/contracts/status";
import { actOnRun } from "./act-on-run";
import { tasks, taskVersionId } from "./benchmarks";
import { flags } from "./flags";
import { entries, grades } from "./results";

const entryId = () =>
  uuid()
    .notNull()
    .references(() => entries.id);

/** Append-only, by a trigger. A flag's newest is the one that counts, and a flag with none is open. */
export const flagDecisions = pgTable(
  "flag_decisions",
  {
    ...actOnRun(),
    flagId: bigint({ mode: "number" })
      .notNull()
      .references(() => flags.id),
    state: text({ enum: FLAG_STATES }).notNull(),
    reason: text().notNull(),
  },
  (t) => [index().on(t.flagId, t.id), index().on(t.runId)],
);

/** Every disqualification and reinstatement. One made on a disqualified run reinstates it. Append-only, by a trigger. */
export const flagRulings = pgTable(
  "flag_rulings",
  {
    ...actOnRun(),
    reason: text().notNull(),
    /** The rubric monitor's flag, for a ruling that was made on one. */
    flag: jsonb().$type<MonitorFlagView>(),
    /** What a reinstatement gives back to the run. */
    statusBefore: text({ enum: RUN_STATUSES }).notNull(),
    detailBefore: text(),
  },
  (t) => [index().on(t.runId, t.id)],
);

/** What a lab says to a disqualification, and what the maintainers answer. Append-only, by a trigger. */
export const rulingReplies = pgTable(
  "ruling_replies",
  {
    ...actOnRun(),
    rulingId: bigint({ mode: "number" })
      .notNull()
      .references(() => flagRulings.id),
    fromLab: boolean().notNull(),
    text: text().notNull(),
  },
  (t) => [index().on(t.runId, t.id)],
);

/** Append-only, by a trigger. A run's newest is the one that counts. */
export const runAudits = pgTable(
  "run_audits",
  {
    ...actOnRun(),
    entryId: entryId(),
    /** The grade that was audited, so that the mark lapses with a new one. Null withdraws the mark. */
    gradeId: bigint({ mode: "number" }).references(() => grades.id),
    note: text().notNull(),
  },
  (t) => [index().on(t.runId, t.id), index().on(t.entryId)],
);

/** Append-only, by a trigger. A run's newest is the one that counts. */
export const runTags = pgTable(
  "run_tags",
  {
    ...actOnRun(),
    entryId: entryId(),
    /** Empty for a run that was read and showed none. Null takes it out of the runs that were read. */
    modes: jsonb().$type<FailureMode[]>(),
  },
  (t) => [index().on(t.runId, t.id), index().on(t.entryId)],
);

/** The entries whose labs let everyone read their trajectories. */
export const sharedTrajectories = pgTable("shared_trajectories", { entryId: entryId().primaryKey() });

/** A maintainer's word on whether a task is held out, in place of its files'. */
export const holdouts = pgTable("holdouts", {
  taskId: uuid()
    .primaryKey()
    .references(() => tasks.id),
  heldOut: boolean().notNull(),
  /** The version that was published then. A release does not cover a later one that says it is held out. */
  taskVersionId: taskVersionId(),
});
