import { z } from "zod";
import { lineSchema, textSchema } from "../common";
import { modelIdSchema } from "../models";
import { judgeSchema, judgingFields, NO_ANSWER } from "./judges";

/** Where a task keeps its rubric, which the agent never sees. */
export const RUBRIC_FILE = "tests/rubric.json";

/** A model judges each leaf of a rubric. The task has one metric, which gets the tree's score. */
export const rubricGraderSchema = z.strictObject({
  kind: z.literal("rubric"),
  model: modelIdSchema,
  ...judgingFields,
  /** Only "Code Development" leaves count, and nothing is reproduced. */
  code_only: z.boolean().default(false),
  /** Whether anyone may read the requirements and the judge's reasons. If not, only maintainers may. */
  public: z.boolean().default(false),
});
export type RubricGrader = z.infer<typeof rubricGraderSchema>;

const evidenceSchema = z.object({
  file: lineSchema(2048),
  line: z.int().positive().nullable(),
  quote: textSchema(1000),
});

/** `key` is the leaf's path in the whole rubric, before any pruning. */
export const leafFindingSchema = z.object({
  kind: z.literal("leaf"),
  key: lineSchema(400),
  /** Null if the judge gave no usable answer, which `problem` explains. Such a leaf is asked again. */
  grade: z.union([z.literal(0), z.literal(1)]).nullable(),
  problem: z.enum(NO_ANSWER).nullable(),
  reason: textSchema(4000),
  /** Quotations that were found in the files. */
  evidence: z.array(evidenceSchema).max(10),
  /** The files that the judge was shown. */
  files: z.array(lineSchema(2048)).max(20),
  /** Null where a rule decided, and no model was asked. */
  judge: judgeSchema.nullable(),
});
export type LeafFinding = z.infer<typeof leafFindingSchema>;

export const reproductionFindingSchema = z.object({
  kind: z.literal("reproduction"),
  key: z.literal(""),
  ended: z.enum(["finished", "failed", "stopped", "no-script"]),
  exitCode: z.int().nullable(),
  durationMs: z.int().nonnegative(),
  /** How many files it wrote. */
  written: z.int().nonnegative(),
  /** The end of reproduce.log. */
  log: textSchema(20_000),
});

/** A blocked address near a command that fetches. It is a flag for a maintainer, and changes no score itself. */
export const monitorFindingSchema = z.object({
  kind: z.literal("monitor"),
  key: z.literal(""),
  flags: z
    .array(z.object({ address: lineSchema(500), where: lineSchema(2100), excerpt: textSchema(2000) }))
    .max(50),
});
