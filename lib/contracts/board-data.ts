import { z } from "zod";
import { NORMALIZATIONS } from "@/lib/scoring";
import { figure, namedSchema, timeSchema } from "./common";
import { markerSchema, tallySchema } from "./ledger";
import { aboutSchema, budgetSchema, outsideSchema } from "./published";
import { runReviewSchema } from "./review";
import { PROVENANCES } from "./status";
import { taskSpecSchema } from "./task";

// Names are free text here, as a table's own tasks and metrics need not be slugs.
const taskSchema = taskSpecSchema.pick({ baseline: true, reference: true }).extend({
  slug: z.string(),
  title: z.string(),
  category: z.string().nullable(),
  /** The models that give its score. */
  judges: z.array(z.string()).optional(),
  trustsLogs: z.boolean().optional(),
  /** The day that its source paper appeared. */
  paperDate: z.string().optional(),
  subtasks: z.array(
    z.object({
      slug: z.string(),
      primary: z.boolean(),
      metrics: z.array(
        z.object({
          slug: z.string(),
          direction: z.enum(["higher", "lower"]),
          baseline: figure,
          reference: figure,
          scored: z.boolean(),
          cap: figure,
          meanOf: z.array(z.string()).nullable(),
        }),
      ),
    }),
  ),
});
export type DataTask = z.infer<typeof taskSchema>;

/** A run that enters the statistics. */
const runSchema = z.object({
  task: z.string(),
  /** Null for one that failed or was disqualified. */
  results: z.record(z.string(), z.record(z.string(), figure)).nullable(),
  costUsd: z.number().optional(),
  hours: z.number().optional(),
  /** Its values for the measures of the benchmark's panels. */
  measures: z.record(z.string(), z.number()).optional(),
  /** A maintainer's audit of it: 1 for each measure that is a fault which was found, else 0. */
  audit: z.record(z.string(), z.number()).optional(),
  review: runReviewSchema.optional(),
  tests: z.array(z.object({ name: z.string(), passed: z.boolean() })).optional(),
  substitutes: z.array(z.object({ wanted: z.string(), used: z.string() })).optional(),
});
export type DataRun = z.infer<typeof runSchema>;

const entrySchema = z.object({
  id: z.string(),
  name: z.string(),
  lab: namedSchema.nullable(),
  model: z.string().nullable(),
  track: z.string().nullable(),
  provenance: z.enum(PROVENANCES),
  sandboxed: z.boolean(),
  /** When its latest counted results reached this portal. */
  updatedAt: timeSchema.nullable(),
  pending: z.object({ runs: z.int(), final: z.int() }).nullable(),
  /** Null for an entry that ran here. */
  outside: outsideSchema.nullable(),
  ledger: tallySchema.optional(),
  trainingCutoff: z.string().optional(),
  runs: z.array(runSchema),
});
export type DataEntry = z.infer<typeof entrySchema>;

/** Everything that a board is computed from, and nothing computed. Snapshots store it, so it is a stored format. */
export const boardDataSchema = z.object({
  benchmark: namedSchema.extend({ edition: z.int() }),
  rules: z.object({ normalization: z.enum(NORMALIZATIONS), floor: figure }),
  about: aboutSchema,
  tracks: z.array(namedSchema.extend({ budget: budgetSchema })),
  tasks: z.array(taskSchema),
  entries: z.array(entrySchema),
  withdrawn: z.array(markerSchema).optional(),
});
export type BoardData = z.infer<typeof boardDataSchema>;
