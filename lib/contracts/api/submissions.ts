import { z } from "zod";
import { figure, hashSchema, idSchema, namedSchema, slugSchema, timeSchema } from "../common";
import { UNITS } from "../published";
import { RUN_STATUSES, SUBMISSION_STATUSES, VISIBILITIES } from "../status";
import { pagingSchema, trackViewSchema } from "./shared";

export const runTrackSchema = trackViewSchema.extend({ limits: trackViewSchema.shape.limits.unwrap() });

export const submissionSummarySchema = z.object({
  id: idSchema,
  status: z.enum(SUBMISSION_STATUSES),
  smoke: z.boolean(),
  /** The portal made it, for a check, a regrade or an inspection. It is then a smoke run too. */
  trial: z.boolean(),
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
    embargoUntil: timeSchema.nullable(),
    withdrawn: z.boolean(),
  }),
});
export type SubmissionSummary = z.infer<typeof submissionSummarySchema>;

export const runSummarySchema = z.object({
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

const relativeSchema = z.object({ id: idSchema, track: namedSchema });

export const submissionViewSchema = submissionSummarySchema.extend({
  track: runTrackSchema,
  /** How its board prints a score. The figures here are fractions even where that is `percent`. */
  unit: z.enum(UNITS),
  /** Whether the caller belongs to its lab or is a maintainer: only they see logs and the bundle. */
  canManage: z.boolean(),
  /** Why its queued runs cannot start, if no runner can take them or they wait in a cluster's queue. */
  waiting: z.string().nullable(),
  tasks: z.array(
    z.object({
      task: z.string(),
      title: z.string(),
      baselineScore: figure,
      referenceScore: figure,
      /** The models that give its score. */
      judges: z.array(z.string()),
      trustsLogs: z.boolean(),
    }),
  ),
  /** The place of its first run in the queue, from 1. Null if none waits for a runner. */
  queuePosition: z.int().nullable(),
  runs: z.array(runSummarySchema.extend({ queuePosition: z.int().nullable() })),
  /** The tracks that its entry's runs can be extended on now. Empty outside its lab. */
  extendableTo: z.array(runTrackSchema),
  /** The submissions that its runs go on from, and those that go on from its runs. */
  extends: z.array(relativeSchema),
  extendedBy: z.array(relativeSchema),
});
export type SubmissionView = z.infer<typeof submissionViewSchema>;

export const newSubmissionSchema = submissionViewSchema.extend({ notices: z.array(z.string()) });
export type NewSubmission = z.infer<typeof newSubmissionSchema>;

export const submissionsQuerySchema = pagingSchema.extend({ lab: slugSchema.optional() });
