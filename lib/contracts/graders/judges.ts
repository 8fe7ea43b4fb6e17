import { z } from "zod";
import { hashSchema, lineSchema } from "../common";
import { allowanceRequestSchema } from "../grant";
import { modelIdSchema, pricedModelSchema, providerSchema } from "../models";

/** What every grader that asks models says of itself. */
export const judgingFields = {
  /** The most that the judging of one run may cost, over all its attempts. It is not the agent's money. */
  budget_usd: z.number().positive().max(100_000),
  /** How many questions may be open at once. */
  parallel: z.int().min(1).max(100).default(8),
};

/** Which model gave a judgment, and the digest of the prompts that it was given. */
export const judgeSchema = z.object({ role: lineSchema(80), model: modelIdSchema, prompt: hashSchema });
export type Judge = z.infer<typeof judgeSchema>;

/** Why a question has no answer. None of these ever becomes a score. */
export const NO_ANSWER = ["malformed", "refused", "timed-out", "unavailable", "budget"] as const;
export type NoAnswer = (typeof NO_ANSWER)[number];

/** What the holder of a lease is given to ask its task's judges. A model with no price, or a key that is gone, is left out. */
export const judgesAccessSchema = z.object({
  models: z.array(pricedModelSchema).max(20),
  /** Each provider's key. These never enter a sandbox. */
  keys: z.record(providerSchema, z.string()),
});
export type JudgesAccess = z.infer<typeof judgesAccessSchema>;

export const judgeAllowanceRequestSchema = allowanceRequestSchema.extend({
  /** A question went unasked for lack of money, so another attempt would get no further. */
  exhausted: z.boolean().default(false),
});
