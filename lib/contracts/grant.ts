import { z } from "zod";
import { nanoUsdSchema, pricedModelSchema, providerSchema } from "./models";
import { secretNameSchema } from "./secrets";

/** What a run may use of its lab's. It names secrets and holds none. */
export const grantSchema = z.object({
  /** All that the gateway allows, at the prices of the time of submission. With none there is no gateway. */
  models: z.array(pricedModelSchema).max(20),
  /** The secret that holds each provider's key. These never enter the sandbox. */
  keys: z.record(providerSchema, secretNameSchema),
  /** The secrets that the agent gets as variables. */
  variables: z.array(secretNameSchema).max(20),
});
export type Grant = z.infer<typeof grantSchema>;

/**
 * An attempt spends only what the portal has set aside for it. So a runner that is cut off, and the one that
 * takes its run over, cannot together pass the cap. Amounts are the attempt's totals, so a repeat is harmless.
 */
export const allowanceRequestSchema = z.object({
  wantNanoUsd: nanoUsdSchema,
  /** Given once the attempt will spend no more, even if it has been lost. The rest returns to the run. */
  spentNanoUsd: nanoUsdSchema.optional(),
});
export type AllowanceRequest = z.infer<typeof allowanceRequestSchema>;

export const allowanceSchema = z.object({
  grantedNanoUsd: nanoUsdSchema,
  /** The most that this attempt could be granted: the cap, less what the run's other attempts hold. */
  ceilingNanoUsd: nanoUsdSchema,
});
export type Allowance = z.infer<typeof allowanceSchema>;
