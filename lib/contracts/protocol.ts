import { z } from "zod";
import { hashSchema, idSchema, lineSchema, slugSchema, textSchema, timeSchema } from "./common";
import { findingSchema, gradeNotesSchema } from "./findings";
import { gpuUseSchema } from "./gpus";
import { grantSchema } from "./grant";
import { SANDBOXES } from "./hello";
import { inspectorSchema } from "./inspection";
import { limitsSchema } from "./limits";
import { modelCallSchema } from "./models";
import { resumeSchema } from "./resume";
import { stepsSchema } from "./scheduler";
import { rawResultsSchema } from "./task";

export { type Hello, HELLO_INTERVAL_SEC, helloSchema, SANDBOXES, type SandboxName } from "./hello";
export { type Limits, limitsSchema } from "./limits";

/** Names the runner whose secret signed a request to the portal. */
export const RUNNER_HEADER = "assay-runner";
/** Says that the key of this one attempt signed it instead. */
export const ATTEMPT_HEADER = "assay-attempt";

export const MAX_MESSAGE_BYTES = 1024 * 1024;
export const MAX_LOG_EVENT_CHARS = 64 * 1024;
export const MAX_ATTEMPTS = 3;

const subjectSchema = z.object({ run: idSchema, attempt: idSchema, taskVersion: hashSchema });
export type Subject = z.infer<typeof subjectSchema>;

const message = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), timestamp: timeSchema, data: subjectSchema.extend(shape) });

const runRequested = message("run.requested", {
  task: slugSchema,
  /** The content hash of the agent's bundle. */
  agent: hashSchema,
  seed: z.int().nonnegative(),
  limits: limitsSchema,
  leaseSec: z.number().positive(),
  /** False only for an entry marked unsandboxed. A runner with no sandbox refuses true. */
  sandboxed: z.boolean(),
  /** The content hash of the workspace that an earlier attempt saved. If set, only the grading is done. */
  workspace: hashSchema.nullable(),
  grant: grantSchema.optional(),
  resume: resumeSchema.optional(),
  /** The devices that the portal has set aside for it, by their ids. */
  gpus: z.array(lineSchema(80)).max(64).optional(),
  /** A maintainer has allowed the agent's git address to be a private one. */
  privateSource: z.boolean().optional(),
  /** A run of the portal's own. If its agent brings a solution/ folder, that is shown at /solution. */
  trial: z.boolean().optional(),
  /** If set, this model inspects `workspace`, and nothing is run or graded. */
  inspector: inspectorSchema.optional(),
  /** Sent only to a runner with a scheduler. */
  steps: stepsSchema.optional(),
});
export const runRequestSchema = runRequested.shape.data;
export type RunRequest = z.infer<typeof runRequestSchema>;

export const portalMessageSchema = z.discriminatedUnion("type", [
  runRequested,
  message("run.cancelled", { reason: lineSchema(500) }),
]);
export type PortalMessage = z.infer<typeof portalMessageSchema>;

export const LOG_SOURCES = ["runner", "setup", "agent", "grader", "network"] as const;
export type LogSource = (typeof LOG_SOURCES)[number];

/** Why the agent stopped. */
export const agentEndSchema = z.object({
  reason: z.enum(["finished", "crashed", "time-limit", "memory-limit", "disk-limit", "budget-limit"]),
  exitCode: z.int().nullable(),
  durationMs: z.int().nonnegative(),
});
export type AgentEnd = z.infer<typeof agentEndSchema>;

export const usageSchema = z.object({
  cpuSec: z.number().nonnegative().nullable(),
  peakMemoryMb: z.number().nonnegative().nullable(),
  diskMb: z.number().nonnegative().nullable(),
  /** How much of its time limit the agent has used, in all the run's attempts. Pauses do not count. */
  usedSec: z.number().nonnegative().optional(),
  gpus: z.array(gpuUseSchema).max(64).optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** Milliseconds spent in each step of an attempt: fetchMs, setupMs, agentMs, saveMs, gradeMs, and any others. */
export const timingsSchema = z.record(z.string().regex(/^[A-Za-z]{1,40}$/), z.int().nonnegative());
export type Timings = z.infer<typeof timingsSchema>;

export const runnerEventSchema = z.discriminatedUnion("type", [
  /** Sent once the bundles are fetched and the set-up is done: the agent (or a regrade) begins. */
  message("run.started", { sandbox: z.enum(SANDBOXES) }),
  message("run.heartbeat", {
    phase: z.enum(["preparing", "running", "grading"]),
    /** Why its job has not started, for whoever may see the run. It stands until the next event. */
    waiting: lineSchema(500).optional(),
  }),
  /** `sequence` counts an attempt's log events from 0. */
  message("run.log", {
    sequence: z.int32().nonnegative(),
    source: z.enum(LOG_SOURCES),
    text: textSchema(MAX_LOG_EVENT_CHARS),
  }),
  /** Totals so far, at any time. The one with `agentEnd` says that the agent has ended and grading is next. */
  message("run.usage", {
    usage: usageSchema,
    agentEnd: agentEndSchema.optional(),
    /** Model calls that have ended since the last report. */
    calls: z.array(modelCallSchema).max(1000).optional(),
  }),
  /** The agent's processes and its clock are stopped, until the provider takes calls again. */
  message("run.paused", { reason: lineSchema(500), needsLab: z.boolean() }),
  message("run.resumed", { after: z.enum(["pause", "restart"]) }),
  message("run.found", { finding: findingSchema }),
  /** Calls that the grader made to its judges. They are no part of the agent's cost. */
  message("run.charged", { calls: z.array(modelCallSchema).max(1000) }),
  /** Raw values only: the portal normalizes. Sent only if at least one value is valid. */
  message("run.graded", { results: rawResultsSchema, notes: gradeNotesSchema.optional() }),
  /** `graded` must follow a `run.graded`. `failed` is the lab's fault, `infrastructure` ours; both say why. */
  message("run.finished", {
    status: z.enum(["graded", "failed", "infrastructure"]),
    detail: textSchema(2000).nullable(),
    timings: timingsSchema,
    /** With `infrastructure`: the runner was asked to stop, which is not a fault to hold the run for. */
    stopped: z.boolean().optional(),
    /** With `infrastructure`: a pause outlasted the runner's patience, and the run waits until its lab resumes it. */
    needsLab: z.boolean().optional(),
  }),
]);
export type RunnerEvent = z.infer<typeof runnerEventSchema>;

/** The 200 reply to an event. One for an attempt that the runner no longer holds gets 409 instead. */
export const eventReceiptSchema = z.object({ outcome: z.enum(["applied", "duplicate", "ignored"]) });
export type EventReceipt = z.infer<typeof eventReceiptSchema>;

export type BundleKind = "agent" | "task" | "workspace";

export const runnerPaths = {
  events: "/api/v1/runner/events",
  hello: "/api/v1/runner/hello",
  poll: "/api/v1/runner/poll",
  /** What belongs to an attempt: a bundle, its secrets, its allowance. */
  attempt: (attempt: string, part: string) => `/api/v1/runner/attempts/${attempt}/${part}`,
};
