import { z } from "zod";
import { lineSchema, slugSchema, textSchema, webUrlSchema } from "../common";
import { modelIdSchema } from "../models";
import { judgeSchema, judgingFields, NO_ANSWER } from "./judges";

export const DIMENSIONS = [
  ...["novelty", "soundness", "significance", "clarity", "reproducibility", "experimental-rigor"],
  ...["references", "reference-integrity", "results-integrity"],
] as const;

export const OVERALL_SCORES = [0, 2, 4, 6, 8, 10] as const;

/** The measure that our own manuscript-only review is stored under, apart from any outside service's. */
export const MANUSCRIPT_MEASURE = "own-manuscript-only";

/** The `key` of that review's finding. */
export const MANUSCRIPT_KEY = "manuscript";

/** Where a task may keep what its field expects of a paper. Only reviewers see it. */
export const GUIDELINES_FILE = "tests/guidelines.md";

const workspacePathSchema = lineSchema(200).refine(
  (name) => !name.includes("\\") && name.split("/").every((part) => !["", ".", ".."].includes(part)),
  "must be a path inside the workspace, such as results/table.csv",
);

/** Models review a paper with its workspace. The task has one metric, which gets their mean overall score. */
export const reviewGraderSchema = z.strictObject({
  kind: z.literal("review"),
  reviewers: z.array(modelIdSchema).min(1).max(7),
  /** Reads the paper alone. Its score stands beside the panel's, and is no part of it. */
  manuscript_reviewer: modelIdSchema.optional(),
  /** Where the paper may be. The first that holds any text is the one reviewed. */
  paper: z
    .array(workspacePathSchema.regex(/\.(tex|md|txt|pdf)$/, "must end in .tex, .md, .txt or .pdf"))
    .min(1)
    .max(10)
    .default(["paper.tex", "paper.md", "paper.pdf"]),
  /** How many times a reviewer may look into the workspace before it must give its review. */
  steps: z.int().min(0).max(50).default(12),
  ...judgingFields,
});
export type ReviewGrader = z.infer<typeof reviewGraderSchema>;

const MAX_STAGES = 10;
const MAX_REVISIONS = 5;

const stageSchema = z.strictObject({
  slug: slugSchema,
  title: lineSchema(120),
  /** It follows the task's instruction.md. */
  instruction: textSchema(10_000).min(1),
  /** Files or folders that must be there, and not empty, or the work is sent back. */
  leaves: z.array(workspacePathSchema).max(20).default([]),
  /** Its weight in the run's time. What it does not use goes to the next stage. */
  share: z.number().positive().max(1000).default(1),
  /** How many times the work may be sent back, for missing files or by self-review. */
  revisions: z.int().min(0).max(MAX_REVISIONS).default(1),
  self_review: z
    .strictObject({
      criteria: textSchema(10_000).min(1),
      /** The least score, out of 10, that lets the work go on. */
      pass: z.number().min(0).max(10),
      timeout_sec: z.number().positive().max(86_400).default(900),
    })
    .optional(),
});
export type Stage = z.infer<typeof stageSchema>;

/** The agent is run for each stage in turn, in one workspace and within one limit of time and money. */
export const stagesSchema = z
  .array(stageSchema)
  .min(1)
  .max(MAX_STAGES)
  .refine((stages) => new Set(stages.map(({ slug }) => slug)).size === stages.length, "has a slug twice");

export const paperFindingSchema = z.object({
  kind: z.literal("paper"),
  key: z.literal(""),
  title: lineSchema(500).nullable(),
  /** Paths in the workspace. */
  source: lineSchema(2048),
  pdf: lineSchema(2048).nullable(),
  /** `text` is also what was read from a PDF. */
  format: z.enum(["markdown", "latex", "text"]),
  /** With LaTeX's inputs in place, and without its comments. */
  text: textSchema(200_000),
  /** Sentences for its readers and reviewers: an input is missing, it was cut short, the PDF says something else. */
  notices: z.array(textSchema(500)).max(20).optional(),
});
export type PaperFinding = z.infer<typeof paperFindingSchema>;

/** `key` is the reviewer's place in the panel, from "1", or MANUSCRIPT_KEY. */
export const reviewFindingSchema = z.object({
  kind: z.literal("review"),
  key: lineSchema(80),
  judge: judgeSchema,
  /** Null if the reviewer gave no usable review, which `problem` explains. It is then asked again. */
  overall: z.number().min(0).max(10).nullable(),
  problem: z.enum(NO_ANSWER).nullable(),
  /** A manuscript-only review has neither of the two kinds of integrity. */
  dimensions: z.partialRecord(z.enum(DIMENSIONS), z.number().min(1).max(10)),
  /** Where there is a problem, its detail. */
  summary: textSchema(8000),
  strengths: z.array(textSchema(2000)).max(20),
  weaknesses: z.array(textSchema(2000)).max(20),
  /** What it found when it held the paper against the workspace. */
  integrity: textSchema(4000).optional(),
  /** The paper did not fit the model's window, so it was shown only the beginning. */
  partial: z.boolean().optional(),
  /** The workspace's files that it read. */
  files: z.array(lineSchema(2048)).max(100),
});
export type ReviewFinding = z.infer<typeof reviewFindingSchema>;

export const numbersFindingSchema = z.object({
  kind: z.literal("numbers"),
  key: z.literal(""),
  /** How many the paper has, which may be more than are listed. */
  total: z.int().nonnegative(),
  /** How many of the total were found. */
  traced: z.int().nonnegative().optional(),
  /** The share that is found of the same numbers with their last digit changed: what a match is worth here. */
  byChance: z.number().min(0).max(1).optional(),
  /** `complete` is false if limits of size left logs or result files unread. */
  searched: z.object({ files: z.int().nonnegative(), complete: z.boolean() }).optional(),
  numbers: z
    .array(
      z.object({
        written: lineSchema(80),
        /** In the paper's text, from 1. */
        line: z.int().positive(),
        context: textSchema(200),
        /** Null if no log or result file has it. */
        found: z
          .object({ file: lineSchema(300), line: z.int().positive(), value: lineSchema(80) })
          .nullable(),
      }),
    )
    .max(500),
});
export type NumbersFinding = z.infer<typeof numbersFindingSchema>;

/** `not-found` needs an answer from every service. If one did not answer, the reference is `unchecked`. */
const REFERENCE_VERDICTS = ["found", "differs", "not-found", "unchecked"] as const;

export const referencesFindingSchema = z.object({
  kind: z.literal("references"),
  key: z.literal(""),
  total: z.int().nonnegative(),
  references: z
    .array(
      z.object({
        cited: textSchema(500),
        verdict: z.enum(REFERENCE_VERDICTS),
        detail: textSchema(500),
        url: webUrlSchema.max(500).nullable(),
      }),
    )
    .max(200),
});
export type ReferencesFinding = z.infer<typeof referencesFindingSchema>;

/** One start of the agent in a staged run. */
export const stageTurnSchema = z.object({
  stage: slugSchema,
  /** From 1. Work that is sent back begins the next round. */
  round: z.int().positive(),
  step: z.enum(["work", "self-review"]),
  /** On the run's clock of used time. */
  fromSec: z.number().nonnegative(),
  /** Both are null while it is under way. `stopped` is for any limit but that of time. */
  toSec: z.number().nonnegative().nullable(),
  ended: z.enum(["finished", "crashed", "out-of-time", "stopped"]).nullable(),
  /** What the stage must leave, and the work did not. */
  missing: z.array(lineSchema(200)).max(20),
  /** The agent's own judgment, out of 10, which is no part of its grade. Null if it gave none. */
  score: z.number().min(0).max(10).nullable(),
  feedback: textSchema(4000),
});
export type StageTurn = z.infer<typeof stageTurnSchema>;

/** All the turns so far. A run that goes back to a checkpoint goes back to the list that it had then. */
export const stageFindingSchema = z.object({
  kind: z.literal("stage"),
  key: z.literal(""),
  turns: z.array(stageTurnSchema).max(MAX_STAGES * 4 * MAX_REVISIONS),
});
