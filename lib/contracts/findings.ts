import { z } from "zod";
import { lineSchema, slugSchema, textSchema } from "./common";
import { judgeSchema } from "./graders/judges";
import {
  numbersFindingSchema,
  paperFindingSchema,
  referencesFindingSchema,
  reviewFindingSchema,
  stageFindingSchema,
} from "./graders/review";
import { leafFindingSchema, monitorFindingSchema, reproductionFindingSchema } from "./graders/rubric";
import { inspectionFindingSchema } from "./inspection";
import { rawResultsSchema } from "./task";

/** The grade of the workspace as it was at one moment. `key` is that moment, in milliseconds. */
const checkpointFindingSchema = z.object({
  kind: z.literal("checkpoint"),
  key: lineSchema(64),
  usedSec: z.number().nonnegative(),
  /** Null if the grader gave none. */
  results: rawResultsSchema.nullable(),
});

/**
 * What a runner learns of a run beside its raw values. Each is stored as it arrives, and outlasts its attempt, so
 * that work which was paid for is not done again. Of one kind and key, a run's newest is the one that counts.
 */
export const findingSchema = z.discriminatedUnion("kind", [
  leafFindingSchema,
  reproductionFindingSchema,
  monitorFindingSchema,
  paperFindingSchema,
  reviewFindingSchema,
  numbersFindingSchema,
  referencesFindingSchema,
  stageFindingSchema,
  checkpointFindingSchema,
  inspectionFindingSchema,
]);
export type Finding = z.infer<typeof findingSchema>;
export type FindingKind = Finding["kind"];
export type FindingOf<Kind extends FindingKind> = Extract<Finding, { kind: Kind }>;

/** The request for a run's findings of one kind, in pages, and its reply. */
export const findingsRequestSchema = z.object({ kind: lineSchema(40), after: z.int().nonnegative() });
export const findingsPageSchema = z.object({ findings: z.array(findingSchema), next: z.int().nullable() });

/** How a grade came about. It is stored with the grade. */
export const gradeNotesSchema = z.object({
  /** The grader's own tests, each of which is a sub-task. Empty if it reported that none ran. */
  tests: z
    .array(z.object({ name: textSchema(300), passed: z.boolean() }))
    .max(1000)
    .optional(),
  /** Figures beside the score, by the keys of the benchmark's panels. */
  measures: z.record(slugSchema, z.number()).optional(),
  /** How many of a rubric's leaves a maintainer graded. */
  overridden: z.int().nonnegative().optional(),
  /** Present if models judged it. */
  judges: z.array(judgeSchema).max(10).optional(),
  /** Base images that the runner's operator replaced. */
  substitutes: z
    .array(z.object({ wanted: lineSchema(300), used: lineSchema(300) }))
    .max(20)
    .optional(),
});
export type GradeNotes = z.infer<typeof gradeNotesSchema>;
