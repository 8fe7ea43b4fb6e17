import { z } from "zod";
import { figure, hashSchema, idSchema, timeSchema } from "../common";
import {
  agentEndSchema,
  limitsSchema,
  LOG_SOURCES,
  SANDBOXES,
  timingsSchema,
  usageSchema,
} from "../protocol";
import { runMarksSchema } from "../review";
import { spendingSchema } from "../spending";
import { ATTEMPT_STATES } from "../status";
import type { Endpoint } from "./endpoint";
import { gradingViewSchema } from "./grading";
import { runFileEndpoints, savedFilesSchema } from "./run-files";
import { byId, doneSchema } from "./shared";
import { runSummarySchema, submissionSummarySchema, submissionViewSchema } from "./submissions";

const attemptViewSchema = z.object({
  id: idSchema,
  number: z.int(),
  state: z.enum(ATTEMPT_STATES),
  runner: z.string(),
  sandbox: z.enum(SANDBOXES).nullable(),
  gradeOnly: z.boolean(),
  /** How often its runner was restarted, and went on with it. */
  restarts: z.int(),
  /** Why its job has not started, while it waits in a cluster's queue. */
  waiting: z.string().nullable(),
  detail: z.string().nullable(),
  agentEnd: agentEndSchema.nullable(),
  usage: usageSchema.nullable(),
  timings: timingsSchema.nullable(),
  startedAt: timeSchema.nullable(),
  endedAt: timeSchema.nullable(),
  /** Each try at sending the runner a message. Empty unless `canManage`, as is `refusals`. */
  deliveries: z.array(
    z.object({ type: z.string(), at: timeSchema, status: z.int().nullable(), error: z.string().nullable() }),
  ),
  refusals: z.array(z.object({ type: z.string(), at: timeSchema, reason: z.string() })),
});

const relativeSchema = z.object({ id: idSchema, track: z.string() });

export const runViewSchema = runSummarySchema.extend({
  title: z.string(),
  taskVersion: hashSchema,
  submission: submissionSummarySchema,
  unit: submissionViewSchema.shape.unit,
  /** What its task's baseline scores. */
  baselineScore: figure,
  /** Its outcome as it ran, then after each correction that changed its task or its score. `current` is on the board now. */
  grades: z.array(
    runSummarySchema
      .pick({ status: true, score: true })
      .extend({ edition: z.int(), taskVersion: hashSchema, current: z.boolean() }),
  ),
  /** The run that a correction made this one in place of, and the one that it made in place of this. */
  rerunOf: idSchema.nullable(),
  rerunAs: idSchema.nullable(),
  /** The run that this one has the model inspector read. */
  inspects: idSchema.nullable(),
  marks: runMarksSchema,
  canManage: z.boolean(),
  /** Whether the caller is a maintainer and the run is held. */
  canRelease: z.boolean(),
  /** Whether the caller belongs to its lab, and it stays paused until they resume it. */
  canResume: z.boolean(),
  limits: limitsSchema,
  /** Against `limits.timeSec`: pauses are left out, and the run that it extends is counted. Null if unknown. */
  usedSec: figure,
  /** Null if it did not use the gateway, so that what it spent is unknown. */
  spending: spendingSchema.nullable(),
  /** It had a secret of its own and a network, so it may have spent more than the gateway saw. */
  maySpendOutside: z.boolean(),
  /** Why it stopped, in plain words. Null until it has. */
  stopped: z.string().nullable(),
  /** While it is queued: its place, from 1, and why no runner can serve it, if none can. */
  queue: z.object({ position: z.int(), waiting: z.string().nullable() }).nullable(),
  extends: relativeSchema.nullable(),
  extendedBy: z.array(relativeSchema),
  /** Null outside its lab. */
  files: savedFilesSchema.nullable(),
  subtasks: z.array(
    z.object({
      subtask: z.string(),
      title: z.string(),
      primary: z.boolean(),
      complete: z.boolean(),
      score: figure,
      metrics: z.array(
        z.object({
          metric: z.string(),
          title: z.string(),
          direction: z.enum(["higher", "lower"]),
          scored: z.boolean(),
          raw: figure,
          baseline: figure,
          reference: figure,
          normalized: figure,
        }),
      ),
    }),
  ),
  grading: gradingViewSchema,
  attempts: z.array(attemptViewSchema),
});
export type RunView = z.infer<typeof runViewSchema>;

const ofSource = z.object({ source: z.enum(LOG_SOURCES).optional() });
const cursor = z.coerce.number().int().min(0);

export const logQuerySchema = ofSource.extend({
  after: cursor.default(0),
  before: cursor.optional(),
  /** Gives the last of the chunks between the cursors, instead of the first. */
  last: z.stringbool().default(false),
  limit: z.coerce.number().int().min(1).max(200).default(100),
});
export type LogQuery = z.infer<typeof logQuerySchema>;

export const logPageSchema = z.object({
  chunks: z.array(z.object({ attempt: z.int(), source: z.enum(LOG_SOURCES), text: z.string() })),
  /** Pass as `after` to read on. */
  next: z.int(),
  /** With `last`: pass as `before` to read back. Null at the beginning. */
  earlier: z.int().nullable(),
  /** More is stored already. */
  more: z.boolean(),
  /** The run is final and this is the end of its log. */
  complete: z.boolean(),
});
export type LogPage = z.infer<typeof logPageSchema>;

export const runEndpoints = {
  getRun: {
    method: "GET",
    path: "/runs/{id}",
    summary: "A run's raw values, what it has used, and its attempts",
    access: "public",
    params: byId,
    response: runViewSchema,
  },
  readLogs: {
    method: "GET",
    path: "/runs/{id}/logs",
    summary: "A run's log, from a cursor on. Outside its lab, 404",
    access: "public",
    params: byId,
    query: logQuerySchema,
    response: logPageSchema,
  },
  downloadLog: {
    method: "GET",
    path: "/runs/{id}/logs/download",
    summary: "A run's whole log, as text",
    access: "public",
    params: byId,
    query: ofSource,
    file: { mediaType: "text/plain" },
  },
  ...runFileEndpoints,
  resumeRun: {
    method: "POST",
    path: "/runs/{id}/resume",
    summary: "Queue a run that is paused for its lab, to go on where it stopped",
    access: "signed-in",
    params: byId,
    response: doneSchema,
  },
  releaseRun: {
    method: "POST",
    path: "/runs/{id}/release",
    summary: "Queue a held run again, with the same seed",
    access: "maintainer",
    params: byId,
    response: doneSchema,
  },
} as const satisfies Record<string, Endpoint>;
