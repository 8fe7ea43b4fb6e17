import { z } from "zod";
import { figure, lineSchema } from "./common";
import { MAX_NAME_CHARS, OUTSIDE_STATUSES } from "./constants";
import { importedPaperSchema } from "./papers";
import { budgetSchema, claimSchema } from "./published";

export const RESULT_FORMATS = ["table", "harbor", "inspect", "metr", "papers", "run-folders"] as const;
export type ResultFormat = (typeof RESULT_FORMATS)[number];

export type OutsideStatus = (typeof OUTSIDE_STATUSES)[number];

export { MAX_NAME_CHARS, OUTSIDE_STATUSES };

const name = lineSchema(MAX_NAME_CHARS);
const amount = z.number().nonnegative().nullable();

const runSchema = z.object({
  task: name,
  /** Tells it from the entry's other runs of this task, and is the same whenever the file is read. */
  run: name,
  status: z.enum(OUTSIDE_STATUSES),
  /** Raw values. A name is null where the file gives none, and a value is null for no valid result. */
  values: z.array(z.object({ subtask: name.nullable(), metric: name.nullable(), value: figure })),
  costUsd: amount,
  hours: amount,
  /** The grader's own tests. */
  tests: z
    .array(z.object({ name, passed: z.boolean() }))
    .max(1000)
    .optional(),
  /** For a run that is scored by the reviews of its paper. */
  paper: importedPaperSchema.optional(),
});
export type ResultRun = z.infer<typeof runSchema>;

const entrySchema = z.object({
  name,
  model: name.nullable(),
  /** Set for timed attempts by people. */
  people: z.object({ n: z.int().positive().nullable() }).nullable(),
  budget: budgetSchema.nullable(),
  date: z.iso.date().nullable(),
  /** The totals that the file states, on the raw scale. */
  claims: z.array(claimSchema.pick({ stat: true, score: true, precision: true })).max(10),
  runs: z.array(runSchema).min(1),
});
export type ResultEntry = z.infer<typeof entrySchema>;

/** Outside results as every reader gives them: names, numbers and reviewed papers, and nothing else of the files. */
export const resultsSchema = z.object({
  format: z.enum(RESULT_FORMATS),
  entries: z.array(entrySchema).min(1),
});
export type Results = z.infer<typeof resultsSchema>;

/** A notice says what was assumed or left out, in a sentence for whoever gave the file. */
export interface ReadResults {
  results: Results;
  notices: string[];
}

/** A row of a reference table. */
export const referenceRowSchema = z.object({
  task: name,
  subtask: name.nullable(),
  metric: name.nullable(),
  reference: figure,
  baseline: figure,
  direction: z.enum(["higher", "lower"]),
  primary: z.boolean(),
  cap: z.number().positive().nullable(),
});
export type ReferenceRow = z.infer<typeof referenceRowSchema>;
