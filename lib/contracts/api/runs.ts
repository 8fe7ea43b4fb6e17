import { z } from "zod";
import { hashSchema, idSchema, timeSchema } from "../common";
import { agentEndSchema, LOG_SOURCES, SANDBOXES, timingsSchema, usageSchema } from "../protocol";
import { ATTEMPT_STATES } from "../status";
import type { Endpoint } from "./endpoint";
import { byId, doneSchema, figure } from "./shared";
import { runSummarySchema, submissionSummarySchema } from "./submissions";

const attemptViewSchema = z.object({
  id: idSchema,
  number: z.int(),
  state: z.enum(ATTEMPT_STATES),
  runner: z.string(),
  sandbox: z.enum(SANDBOXES).nullable(),
  gradeOnly: z.boolean(),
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

export const runViewSchema = runSummarySchema.extend({
  title: z.string(),
  taskVersion: hashSchema,
  submission: submissionSummarySchema,
  canManage: z.boolean(),
  /** Whether the caller is a maintainer and the run is held. */
  canRelease: z.boolean(),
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
  attempts: z.array(attemptViewSchema),
});
export type RunView = z.infer<typeof runViewSchema>;

export const logQuerySchema = z.object({
  after: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(200).default(100),
});

export const logPageSchema = z.object({
  chunks: z.array(z.object({ attempt: z.int(), source: z.enum(LOG_SOURCES), text: z.string() })),
  /** Pass as `after` to read on. */
  next: z.int(),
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
    summary: "A run's raw values and its attempts",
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
  releaseRun: {
    method: "POST",
    path: "/runs/{id}/release",
    summary: "Queue a held run again, with the same seed",
    access: "maintainer",
    params: byId,
    response: doneSchema,
  },
} as const satisfies Record<string, Endpoint>;
