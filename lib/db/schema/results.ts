import { sql } from "drizzle-orm";
import {
  type AnyPgColumn,
  bigint,
  bigserial,
  boolean,
  check,
  index,
  integer,
  jsonb,
  pgTable,
  text,
  unique,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import type { AgentManifest } from "@/lib/contracts/agent";
import type { GradeNotes } from "@/lib/contracts/findings";
import type { Grant } from "@/lib/contracts/grant";
import { LOG_SOURCES, SANDBOXES, type AgentEnd, type Timings, type Usage } from "@/lib/contracts/protocol";
import type { Outside } from "@/lib/contracts/published";
import { ATTEMPT_STATES, PROVENANCES, RUN_STATUSES, VISIBILITIES } from "@/lib/contracts/status";
import type { RawResults } from "@/lib/scoring";
import { labId, labs, users } from "./accounts";
import { benchmarkId, bundleHash, editionId, taskVersionId, tracks } from "./benchmarks";
import { id, time } from "./columns";
import { runnerId } from "./runners";

/** A row of a board: one lab's agent and model on one track. Sandboxed and unsandboxed runs never share one. */
export const entries = pgTable(
  "entries",
  {
    id: id(),
    benchmarkId: benchmarkId(),
    // Only an entry that ran here is sure to have these three.
    trackId: uuid().references(() => tracks.id),
    labId: uuid().references(() => labs.id),
    agentHash: bundleHash(),
    /** For any other: what tells it from the rest of its benchmark's, so that loading it twice finds it. */
    outsideKey: text(),
    outside: jsonb().$type<Outside>(),
    /** Empty for an agent that names no model. */
    model: text().notNull(),
    sandboxed: boolean().notNull(),
    name: text().notNull(),
    description: text(),
    provenance: text({ enum: PROVENANCES }).notNull(),
    visibility: text({ enum: VISIBILITIES }).notNull(),
    /** When upkeep publishes it. Until it has, the entry is private like any other. */
    embargoUntil: time(),
    /** A month or a day, as its lab declares it. */
    trainingCutoff: text(),
    createdAt: time().notNull(),
  },
  (t) => [
    unique("entries_identity").on(t.labId, t.trackId, t.agentHash, t.model, t.sandboxed),
    unique().on(t.benchmarkId, t.outsideKey),
    index().on(t.benchmarkId),
    index("entries_embargoed")
      .on(t.embargoUntil)
      .where(sql`${t.embargoUntil} is not null`),
    check(
      "entries_origin",
      sql`case when ${t.provenance} = 'runner' then num_nulls(${t.trackId}, ${t.labId}, ${t.agentHash}) = 0
        else num_nulls(${t.outsideKey}, ${t.outside}) = 0 end`,
    ),
  ],
);

export const submissions = pgTable(
  "submissions",
  {
    id: id(),
    /** The order of arrival, which times cannot give when they are equal. */
    position: bigserial({ mode: "number" }),
    entryId: uuid()
      .notNull()
      .references(() => entries.id),
    editionId: editionId(),
    labId: labId(),
    /** Null for what the portal submitted itself. */
    userId: uuid().references(() => users.id),
    manifest: jsonb().$type<AgentManifest>().notNull(),
    /** Null for an agent that uses no model through the gateway, and no secret. */
    grant: jsonb().$type<Grant>(),
    /** A maintainer allowed its git address to be a private one. */
    privateSource: boolean().notNull().default(false),
    smoke: boolean().notNull(),
    /** The portal's own, to check a task or to regrade. It is a smoke run too, so that it is never ranked. */
    trial: boolean().notNull().default(false),
    idempotencyKey: text(),
    /** What was asked for, so that a key used again for something else is noticed. */
    requestHash: text().notNull(),
    createdAt: time().notNull(),
    cancelledAt: time(),
    /** Set while all its runs are final. Only then do they enter the statistics. */
    finishedAt: time(),
  },
  (t) => [unique().on(t.labId, t.idempotencyKey), index().on(t.entryId)],
);

export const runs = pgTable(
  "runs",
  {
    id: id(),
    position: bigserial({ mode: "number" }),
    submissionId: uuid()
      .notNull()
      .references(() => submissions.id),
    taskVersionId: taskVersionId(),
    /** From 1, among the submission's runs on this task. */
    number: integer().notNull(),
    seed: integer().notNull(),
    /** The finished run that this one goes on from, with more time and money. */
    extendsRunId: uuid().references((): AnyPgColumn => runs.id),
    status: text({ enum: RUN_STATUSES }).notNull(),
    detail: text(),
    /** Our own faults since it was submitted, or since a maintainer last released it. */
    faults: integer().notNull().default(0),
    /** When it may next be offered to a runner; null while an attempt holds it, and once it is final. */
    dueAt: time(),
    finishedAt: time(),
  },
  (t) => [
    unique().on(t.submissionId, t.taskVersionId, t.number),
    index().on(t.extendsRunId),
    index("runs_waiting")
      .on(t.position)
      .where(sql`${t.dueAt} is not null`),
    index("runs_unusual")
      .on(t.status)
      .where(sql`${t.status} not in ('graded', 'failed', 'cancelled')`),
  ],
);

export const runId = () =>
  uuid()
    .notNull()
    .references(() => runs.id);

export const attempts = pgTable(
  "attempts",
  {
    id: id(),
    runId: runId(),
    number: integer().notNull(),
    runnerId: runnerId(),
    state: text({ enum: ATTEMPT_STATES }).notNull(),
    /** It only grades the workspace that an earlier attempt saved. */
    gradeOnly: boolean().notNull(),
    /** The devices set aside for it, by their ids. */
    gpus: jsonb().$type<string[]>(),
    sandbox: text({ enum: SANDBOXES }),
    /** How often it went on after a restart of its runner. */
    restarts: integer().notNull().default(0),
    /** It ended for its lab to act, or as its runner was stopped. Neither is a fault. */
    handedBack: boolean().notNull().default(false),
    /** Why its job has not started, as its runner last said. */
    waiting: text(),
    agentEnd: jsonb().$type<AgentEnd>(),
    usage: jsonb().$type<Usage>(),
    timings: jsonb().$type<Timings>(),
    detail: text(),
    leaseExpiresAt: time().notNull(),
    createdAt: time().notNull(),
    startedAt: time(),
    endedAt: time(),
  },
  (t) => [
    unique().on(t.runId, t.number),
    uniqueIndex("attempts_one_live")
      .on(t.runId)
      .where(sql`${t.endedAt} is null`),
    index("attempts_live_by_runner")
      .on(t.runnerId)
      .where(sql`${t.endedAt} is null`),
  ],
);

export const attemptId = () =>
  uuid()
    .notNull()
    .references(() => attempts.id);

/** What a run's agent left behind. Once it is here, a fault of ours repeats only the grading. */
export const workspaces = pgTable(
  "workspaces",
  {
    runId: runId().primaryKey(),
    attemptId: attemptId(),
    hash: text().notNull(),
    blob: text().notNull(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.blob)],
);

/** Append-only, by a trigger. A graded run's newest grade is the one that counts. */
export const grades = pgTable(
  "grades",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: runId(),
    /** Null for a grade that a maintainer's decision gave. */
    attemptId: uuid()
      .references(() => attempts.id)
      .unique(),
    /** The version whose grader gave these values. */
    taskVersionId: taskVersionId(),
    results: jsonb().$type<RawResults>().notNull(),
    notes: jsonb().$type<GradeNotes>(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.runId, t.id)],
);

export const logChunks = pgTable(
  "log_chunks",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: runId(),
    attemptId: attemptId(),
    sequence: integer().notNull(),
    source: text({ enum: LOG_SOURCES }).notNull(),
    text: text().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [unique().on(t.attemptId, t.sequence), index().on(t.runId, t.id)],
);
