import { z } from "zod";

/** Money is counted in whole billionths of a dollar, so that totals are exact. */
const NANO_PER_USD = 1e9;
export const toNanoUsd = (usd: number) => Math.round(usd * NANO_PER_USD);
export const toUsd = (nanoUsd: number) => nanoUsd / NANO_PER_USD;
export const nanoUsdSchema = z.int().nonnegative();

export const providerSchema = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,31}$/, "must be a provider's name in lower case, such as openai");

/** The part after the first slash is the provider's own name for the model. */
export const modelIdSchema = z
  .string()
  .max(120)
  .regex(/^[a-z][a-z0-9-]{0,31}\/[\w.:@/-]+$/, "must be provider/model, such as openai/gpt-5");

export const providerOf = (modelId: string) => modelId.slice(0, Math.max(0, modelId.indexOf("/")));
export const modelNameOf = (modelId: string) => modelId.slice(modelId.indexOf("/") + 1);

const perMillion = z.number().nonnegative().max(100_000);

/** Dollars for a million tokens. A kind with no rate of its own costs the same as plain input. */
const ratesSchema = z.object({
  input: perMillion,
  output: perMillion,
  cacheRead: perMillion.optional(),
  cacheWrite: perMillion.optional(),
  cacheWriteHour: perMillion.optional(),
});

export const priceSchema = ratesSchema.extend({
  /** These two bound what one call can cost. */
  maxInputTokens: z.int().positive(),
  maxOutputTokens: z.int().positive(),
  /** The rates for the whole of a call whose prompt has more than `aboveTokens`. */
  longContext: ratesSchema.extend({ aboveTokens: z.int().positive() }).optional(),
});
export type Price = z.infer<typeof priceSchema>;

export const pricedModelSchema = z.object({ id: modelIdSchema, price: priceSchema });
export type PricedModel = z.infer<typeof pricedModelSchema>;

const count = z.int32().nonnegative();

/** No token is in two of these, except that `reasoning` is a part of `output`. */
export const tokensSchema = z.object({
  input: count,
  cacheRead: count,
  cacheWrite: count,
  cacheWriteHour: count,
  output: count,
  reasoning: count,
});
export type Tokens = z.infer<typeof tokensSchema>;

export const modelCallSchema = z.object({
  /** Counts an attempt's calls from 0. A repeated one changes nothing. */
  sequence: count,
  model: modelIdSchema,
  tokens: tokensSchema,
  costNanoUsd: nanoUsdSchema,
  /** The provider never said what it used, so the call is charged the most that it could have cost. */
  estimated: z.boolean(),
});
export type ModelCall = z.infer<typeof modelCallSchema>;

export const promptTokens = (tokens: Tokens) =>
  tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.cacheWriteHour;

/** Exact for rates of up to six decimal places, and rounded up to a whole billionth. */
export function costNanoUsd(price: Price, tokens: Tokens): number {
  const { longContext } = price;
  const rates = longContext && promptTokens(tokens) > longContext.aboveTokens ? longContext : price;
  const pico = (used: number, rate = rates.input) => BigInt(used) * BigInt(Math.round(rate * 1e6));
  const total =
    pico(tokens.input) +
    pico(tokens.cacheRead, rates.cacheRead) +
    pico(tokens.cacheWrite, rates.cacheWrite) +
    pico(tokens.cacheWriteHour, rates.cacheWriteHour ?? rates.cacheWrite) +
    pico(tokens.output, rates.output);
  return Number((total + 999n) / 1000n);
}
