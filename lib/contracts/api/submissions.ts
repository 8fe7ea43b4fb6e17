import { z } from "zod";
import { agentManifestSchema } from "../agent";
import { hashSchema, idSchema, slugSchema, timeSchema } from "../common";
import { agentEndSchema, LOG_SOURCES, SANDBOXES, timingsSchema, usageSchema } from "../protocol";
import { ATTEMPT_STATES, RUN_STATUSES, SUBMISSION_STATUSES, VISIBILITIES } from "../status";
import { figure, namedSchema, pagingSchema, trackViewSchema } from "./shared";

const runTrackSchema = trackViewSchema.extend({ limits: trackViewSchema.shape.limits.unwrap() });

const flag = z.stringbool({ error: "must be true or false" }).default(false);

/** Strict, so that a mistyped `private` cannot publish a result. */
export const submitOptionsSchema = z.strictObject({
  benchmark: z.string({ error: "is required" }).pipe(slugSchema),
  /** Needed only by someone in several labs; a token has its own. */
  lab: slugSchema.optional(),
  track: slugSchema.optional(),
  private: flag,
  /** One run on the first task, never ranked and seen only by the lab. */
  smoke: flag,
});
export type SubmitOptions = z.infer<typeof submitOptionsSchema>;

export const submissionCheckSchema = z.object({
  manifest: agentManifestSchema,
  agentHash: hashSchema,
  bytes: z.int(),
  fileCount: z.int(),
  /** The first 100. */
  files: z.array(z.object({ path: z.string(), bytes: z.int() })),
  lab: namedSchema,
  benchmark: namedSchema,
  track: runTrackSchema,
  runCount: z.int(),
  visibility: z.enum(VISIBILITIES),
  sandboxed: z.boolean(),
  /** The entry that these runs would be added to, if the lab has submitted this agent before. */
  existingEntry: idSchema.nullable(),
  notices: z.array(z.string()),
});
export type SubmissionCheck = z.infer<typeof submissionCheckSchema>;

export const submissionSummarySchema = z.object({
  id: idSchema,
  status: z.enum(SUBMISSION_STATUSES),
  smoke: z.boolean(),
  createdAt: timeSchema,
  finishedAt: timeSchema.nullable(),
  benchmark: namedSchema,
  lab: namedSchema,
  entry: z.object({
    id: idSchema,
    name: z.string(),
    model: z.string().nullable(),
    agentHash: hashSchema,
    visibility: z.enum(VISIBILITIES),
    sandboxed: z.boolean(),
  }),
});
export type SubmissionSummary = z.infer<typeof submissionSummarySchema>;

const runSummarySchema = z.object({
  id: idSchema,
  task: z.string(),
  number: z.int(),
  seed: z.int(),
  status: z.enum(RUN_STATUSES),
  /** Null unless it is graded. */
  score: figure,
  completion: figure,
  /** Why it failed, was retried or is held. Null outside its lab. */
  detail: z.string().nullable(),
});

export const submissionViewSchema = submissionSummarySchema.extend({
  track: runTrackSchema,
  /** Whether the caller belongs to its lab or is a maintainer: only they see logs and the bundle. */
  canManage: z.boolean(),
  /** Why its queued runs cannot start, if no runner can take them. */
  waiting: z.string().nullable(),
  tasks: z.array(
    z.object({ task: z.string(), title: z.string(), baselineScore: figure, referenceScore: figure }),
  ),
  runs: z.array(runSummarySchema),
});
export type SubmissionView = z.infer<typeof submissionViewSchema>;

export const newSubmissionSchema = submissionViewSchema.extend({ notices: z.array(z.string()) });
export type NewSubmission = z.infer<typeof newSubmissionSchema>;

export const submissionsQuerySchema = pagingSchema.extend({ lab: slugSchema.optional() });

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
