import { costNanoUsd, type PricedModel, providerOf, type Tokens } from "@/lib/contracts/models";
import { NO_TOKENS, type OutputLimit } from "./apis/dialect";

/** A reply cut shorter than this would be of no use. */
export const LEAST_USEFUL_TOKENS = 256;
/** A request that sets no limit gets at least this many, or what this share of the cap buys. */
const UNASKED = { tokens: 32_000, share: 0.1 };
/** Their limit on output leaves out reasoning and tool calls. */
const LOOSE_LIMIT = ["xai"];

/** The most that a call can cost, as its limit on output is lowered from `wanted` to `least`. */
export interface Quote {
  wanted: number;
  least: number;
  /** The most tokens that all its replies can have. */
  outputAt(limit: number): number;
  costAt(limit: number): number;
}

/** The highest limit that the money pays for, given that it pays for the lowest. */
export function affordable(quote: Omit<Quote, "outputAt">, nanoUsd: number): number {
  let [low, high] = [quote.least, quote.wanted];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (quote.costAt(middle) <= nanoUsd) low = middle;
    else high = middle - 1;
  }
  return low;
}

export interface QuoteTerms {
  model: PricedModel;
  output: Pick<OutputLimit, "asked" | "replies" | "least">;
  /** Whether the request asks for anything to be cached for an hour. */
  hourCache: boolean;
  capNanoUsd: number | null;
}

/** Nobody can know what the cache will do, so all of the prompt is taken at its dearest rate. */
export function quoteFor({ model, output, hourCache, capNanoUsd }: QuoteTerms, prompt: number): Quote {
  const { price } = model;
  const kinds: (keyof Tokens)[] = ["input", "cacheRead", "cacheWrite"];
  if (hourCache) kinds.push("cacheWriteHour");
  const sizes = new Set([prompt, Math.min(prompt, price.longContext?.aboveTokens ?? prompt)]);
  const prompts = [...sizes].flatMap((size) => kinds.map((kind) => ({ ...NO_TOKENS, [kind]: size })));
  const loose = LOOSE_LIMIT.includes(providerOf(model.id));
  const outputAt = (limit: number) => (loose ? price.maxOutputTokens : limit) * output.replies;
  const costAt = (limit: number) =>
    Math.max(...prompts.map((tokens) => costNanoUsd(price, { ...tokens, output: outputAt(limit) })));

  let wanted = Math.min(output.asked ?? Infinity, price.maxOutputTokens);
  // Or one such call would hold back all others, and be charged most of the cap if it were cut off.
  if (output.asked === null && capNanoUsd !== null && wanted > UNASKED.tokens) {
    wanted = affordable({ wanted, least: UNASKED.tokens, costAt }, costAt(0) + capNanoUsd * UNASKED.share);
  }
  return { wanted, least: Math.min(wanted, Math.max(output.least, LEAST_USEFUL_TOKENS)), outputAt, costAt };
}
