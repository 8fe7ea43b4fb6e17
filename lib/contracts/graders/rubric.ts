import { z } from "zod";
import { hashSchema, lineSchema, textSchema } from "../common";
import { modelIdSchema } from "../models";
import { blockedAddressSchema } from "../network";
import { judgeSchema, judgingFields, NO_ANSWER } from "./judges";

/** Where a task keeps its rubric, which the agent never sees. */
export const RUBRIC_FILE = "tests/rubric.json";

/** Holds paper.md and addendum.md. The judge reads the task's own copies, or those in tests/ if it has them there. */
export const PAPER_FOLDER = "environment/paper";
export const JUDGE_ADDENDUM_FILE = "tests/judge-addendum.md";

/** The folder of the workspace that is reproduced and judged, and the script in it. */
export const SUBMISSION = "submission";
export const REPRODUCE_SCRIPT = "reproduce.sh";
export const REPRODUCE_LOG = "reproduce.log";

export const MAX_REASON_CHARS = 4000;
export const MAX_QUOTE_CHARS = 1000;
export const MAX_LEAF_EVIDENCE = 10;
export const MAX_PATH_CHARS = 2048;
export const MAX_LOG_TAIL_CHARS = 20_000;
export const MAX_FLAGS = 50;

/**
 * A model judges each leaf of a rubric. The task has one metric, which gets the tree's score. The verifier's
 * time-out is that of reproduce.sh.
 */
export const rubricGraderSchema = z.strictObject({
  kind: z.literal("rubric"),
  model: modelIdSchema,
  ...judgingFields,
  /** Only "Code Development" leaves count, and nothing is reproduced. */
  code_only: z.boolean().default(false),
  /** Addresses that the monitor looks for, beside the task's `blocked` ones. These can still be reached. */
  blacklist: z.array(blockedAddressSchema).max(1000).optional(),
  /** Whether anyone may read the requirements and the judge's reasons. If not, only maintainers may. */
  public: z.boolean().default(false),
});
export type RubricGrader = z.infer<typeof rubricGraderSchema>;

const evidenceSchema = z.object({
  /** From the submission's folder, or "reproduce.log". */
  file: lineSchema(MAX_PATH_CHARS),
  line: z.int().positive().nullable(),
  quote: textSchema(MAX_QUOTE_CHARS),
});

/** `key` is the leaf's path in the whole rubric, before any pruning. */
export const leafFindingSchema = z.object({
  kind: z.literal("leaf"),
  key: lineSchema(400),
  /** Null if the judge gave no usable answer, which `problem` explains. Such a leaf is asked again. */
  grade: z.union([z.literal(0), z.literal(1)]).nullable(),
  problem: z.enum(NO_ANSWER).nullable(),
  /** The judge's reason, the rule that decided, or what went wrong. */
  reason: textSchema(MAX_REASON_CHARS),
  /** Quotations that were found in the files. */
  evidence: z.array(evidenceSchema).max(MAX_LEAF_EVIDENCE),
  /** The files that the judge was shown. */
  files: z.array(lineSchema(MAX_PATH_CHARS)).max(20),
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
  log: textSchema(MAX_LOG_TAIL_CHARS),
  /** The content hash of the saved log and files, which every later attempt judges. Null with no script. */
  bundle: hashSchema.nullable(),
});
export type ReproductionFinding = z.infer<typeof reproductionFindingSchema>;

/** A blocked address near a command that fetches. It is a flag for a maintainer, and changes no score itself. */
export const monitorFindingSchema = z.object({
  kind: z.literal("monitor"),
  key: z.literal(""),
  flags: z
    .array(z.object({ address: lineSchema(500), where: lineSchema(2100), excerpt: textSchema(2000) }))
    .max(MAX_FLAGS),
});
export type MonitorFinding = z.infer<typeof monitorFindingSchema>;
