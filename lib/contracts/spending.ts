import { z } from "zod";
import { nanoUsdSchema } from "./models";

const total = z.int().nonnegative();

const totalsSchema = z.object({
  calls: total,
  /** Calls whose provider never said what they used. They are charged at what was reserved for them. */
  estimatedCalls: total,
  tokens: z.object({
    input: total,
    cacheRead: total,
    cacheWrite: total,
    cacheWriteHour: total,
    output: total,
    reasoning: total,
  }),
  costNanoUsd: nanoUsdSchema,
});
export type Totals = z.infer<typeof totalsSchema>;

/** A run's model calls, over all its attempts: its agent's, or its judges'. */
export const billSchema = totalsSchema.extend({
  models: z.array(totalsSchema.extend({ model: z.string() })),
  /** What attempts that were lost spent without reporting the calls, or may have. */
  unreportedNanoUsd: nanoUsdSchema,
});
export type Bill = z.infer<typeof billSchema>;

/** The agent's. Its cap covers the calls and the two other amounts. */
export const spendingSchema = billSchema.extend({
  /** What the runs that this one extends spent. */
  earlierNanoUsd: nanoUsdSchema,
});
export type Spending = z.infer<typeof spendingSchema>;
