import { sql } from "drizzle-orm";
import {
  bigserial,
  boolean,
  index,
  jsonb,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import { CORRECTION_SOURCES, type CorrectionSummary, type TaskChange } from "@/lib/contracts/api/corrections";
import { labs, users } from "./accounts";
import { benchmarkId, editions, taskVersionId } from "./benchmarks";
import { id, time } from "./columns";
import { runId, runs } from "./results";

/** A change to what a board pins. A trigger keeps a closed one as it is. */
export const corrections = pgTable(
  "corrections",
  {
    id: id(),
    position: bigserial({ mode: "number" }),
    benchmarkId: benchmarkId(),
    state: text({ enum: ["open", "applied", "discarded"] }).notNull(),
    source: text({ enum: CORRECTION_SOURCES }).notNull(),
    changes: jsonb().$type<TaskChange[]>().notNull(),
    rules: jsonb().$type<CorrectionSummary["rules"]>(),
    /** Holds its new versions, for trials to run on. Null for one that was never previewed. */
    trialEditionId: uuid().references(() => editions.id),
    /** The lab that is to pay its judges, where that is not the one that pays now. */
    judgeLabId: uuid().references(() => labs.id),
    /** Until then, none of its regrades is queued. */
    startedAt: time(),
    /** The edition that it pinned. */
    editionId: uuid()
      .references(() => editions.id)
      .unique(),
    note: text(),
    /** Null for the catalog's. */
    userId: uuid().references(() => users.id),
    createdAt: time().notNull(),
    closedAt: time(),
  },
  (t) => [index().on(t.benchmarkId, t.position)],
);

const correctionId = () =>
  uuid()
    .notNull()
    .references(() => corrections.id);

/** A run that also counts on another version of its task than the one that it ran on. */
export const carriedRuns = pgTable(
  "carried_runs",
  {
    correctionId: correctionId(),
    runId: runId(),
    taskVersionId: taskVersionId(),
    /** Until then, only its correction's preview reads it. */
    applied: boolean().notNull(),
    /** The trial whose grade it has there. With none, and none owed, it has its own. */
    trialId: uuid().references(() => runs.id),
    /** It needs that version's grader, and no trial is queued yet. */
    owed: boolean().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.runId, t.correctionId] }),
    uniqueIndex("carried_runs_once")
      .on(t.runId, t.taskVersionId)
      .where(sql`${t.applied}`),
    index().on(t.correctionId),
    index().on(t.trialId),
    index("carried_runs_owed")
      .on(t.runId)
      .where(sql`${t.owed}`),
  ],
);

/** A run that a correction made in place of another, with its seed. It uses no quota. */
export const reruns = pgTable(
  "reruns",
  {
    runId: runId().primaryKey(),
    ofRunId: runId(),
    correctionId: correctionId(),
    /** It was made disqualified, as the other was, and is queued if that one is reinstated. */
    withheld: boolean().notNull(),
  },
  (t) => [
    index().on(t.ofRunId),
    index("reruns_withheld")
      .on(t.ofRunId)
      .where(sql`${t.withheld}`),
  ],
);
