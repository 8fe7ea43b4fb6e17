import { z } from "zod";
import { lineSchema, slugSchema, textSchema, webUrlSchema } from "../common";
import { modelIdSchema } from "../models";
import { judgeSchema, judgingFields, NO_ANSWER } from "./judges";

export const DIMENSIONS = [
  ...["novelty", "soundness", "significance", "clarity", "reproducibility", "experimental-rigor"],
  ...["references", "reference-integrity", "results-integrity"],
] as const;

export const OVERALL_SCORES = [0, 2, 4, 6, 8, 10] as const;

/** Models review a paper with its workspace. The task has one metric, which gets their mean overall score. */
export const reviewGraderSchema = z.strictObject({
  kind: z.literal("review"),
  reviewers: z.array(modelIdSchema).min(1).max(7),
  /** Reads the paper alone. Its score stands beside the panel's, and is no part of it. */
  manuscript_reviewer: modelIdSchema.optional(),
  ...judgingFields,
});
export type ReviewGrader = z.infer<typeof reviewGraderSchema>;

/** The agent is run once for each stage, in one workspace and within one limit of time and money. */
export const stagesSchema = z
  .array(z.strictObject({ slug: slugSchema }))
  .min(1)
  .max(10);

export const paperFindingSchema = z.object({
  kind: z.literal("paper"),
  key: z.literal(""),
  title: lineSchema(500).nullable(),
  /** Paths in the workspace. */
  source: lineSchema(2048),
  pdf: lineSchema(2048).nullable(),
  format: z.enum(["markdown", "latex", "text"]),
  text: textSchema(200_000),
});
export type PaperFinding = z.infer<typeof paperFindingSchema>;

/** `key` is the reviewer's place in the panel, from "1", or "manuscript". */
export const reviewFindingSchema = z.object({
  kind: z.literal("review"),
  key: lineSchema(80),
  judge: judgeSchema,
  /** Null if the reviewer gave no usable review, which `problem` explains. It is then asked again. */
  overall: z.number().min(0).max(10).nullable(),
  problem: z.enum(NO_ANSWER).nullable(),
  dimensions: z.partialRecord(z.enum(DIMENSIONS), z.number().min(1).max(10)),
  summary: textSchema(8000),
  strengths: z.array(textSchema(2000)).max(20),
  weaknesses: z.array(textSchema(2000)).max(20),
  /** The workspace's files that it read. */
  files: z.array(lineSchema(2048)).max(100),
});
export type ReviewFinding = z.infer<typeof reviewFindingSchema>;

export const numbersFindingSchema = z.object({
  kind: z.literal("numbers"),
  key: z.literal(""),
  /** How many the paper has, which may be more than are listed. */
  total: z.int().nonnegative(),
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
export const REFERENCE_VERDICTS = ["found", "differs", "not-found", "unchecked"] as const;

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

/** `key` is the stage's slug and its round, such as "paper:2". */
export const stageFindingSchema = z.object({
  kind: z.literal("stage"),
  key: lineSchema(80),
});
