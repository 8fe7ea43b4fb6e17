import { z } from "zod";
import { figure } from "../common";
import { boardQuerySchema, boardSchema, comparisonSchema } from "./boards";
import type { Endpoint } from "./endpoint";
import { bySlug } from "./shared";

export const MAX_COMPARED = 8;

export const compareQuerySchema = boardQuerySchema.omit({ track: true }).extend({
  /** With commas between: ids of entries, `reference`, `baseline`, or the slug of a human result. */
  entries: z.string().max(1000),
});
export type CompareQuery = z.infer<typeof compareQuerySchema>;

export const comparedSchema = z.object({
  board: boardSchema.omit({ entries: true, withdrawn: true }),
  sides: z.array(
    z.object({
      id: z.string(),
      label: z.string(),
      kind: z.enum(["entry", "baseline", "reference", "human-result"]),
      human: z.boolean(),
      score: figure,
      low: figure,
      high: figure,
      /** Only the tasks on which it has a figure under this statistic. */
      tasks: z.array(z.object({ task: z.string(), score: z.number() })),
    }),
  ),
  /** Each side against each later one. */
  pairs: z.array(
    z.object({
      a: z.string(),
      b: z.string(),
      /** Null where they share no task with a figure. The sentence says why. */
      comparison: comparisonSchema,
      sentence: z.string(),
      tasks: z.array(z.object({ task: z.string(), a: z.number(), b: z.number(), difference: z.number() })),
    }),
  ),
  /** What limits the verdicts, such as unequal budgets or testing several pairs. */
  notes: z.array(z.string()),
});
export type Compared = z.infer<typeof comparedSchema>;

export const comparisonEndpoints = {
  compareEntries: {
    method: "GET",
    path: "/benchmarks/{slug}/compare",
    summary: "Paired comparisons of entries with each other, the baseline or a human result",
    access: "public",
    params: bySlug,
    query: compareQuerySchema,
    response: comparedSchema,
  },
} as const satisfies Record<string, Endpoint>;
