import { z } from "zod";
import { modelIdSchema, priceSchema, type Price } from "@/lib/contracts/models";

/** Those that serve their own models through an API that the gateway speaks. */
const PROVIDERS = ["anthropic", "gemini", "openai", "xai"];

/** Tuned models have names of their own, experiments have no firm price, and the rest cost more than their text. */
const UNMETERED =
  /^ft:|audio|search|image|tts|live|computer-use|robotics|multi-agent|experimental|gemma|-exp-/;

const entrySchema = z.looseObject({
  litellm_provider: z.enum(PROVIDERS),
  mode: z.enum(["chat", "responses"]),
  deprecation_date: z.string().optional(),
});
type Entry = z.infer<typeof entrySchema>;

/**
 * Reads LiteLLM's model_prices_and_context_window.json. A model is left out if it was retired by `date`, or if a
 * `Price` cannot say all that its tokens cost: an unknown price is better than one that is too low.
 */
export function pricesFromLitellm(list: Record<string, unknown>, date: string): Record<string, Price> {
  const found = new Map<string, Price>();
  for (const [key, value] of Object.entries(list)) {
    const entry = entrySchema.safeParse(value).data;
    if (!entry || (entry.deprecation_date ?? date) < date) continue;
    const prefix = `${entry.litellm_provider}/`;
    const name = key.startsWith(prefix) ? key.slice(prefix.length) : key;
    const price = UNMETERED.test(name) ? null : priceOf(entry);
    if (price && modelIdSchema.safeParse(prefix + name).success) found.set(prefix + name, price);
  }
  return Object.fromEntries([...found].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function priceOf(entry: Entry): Price | null {
  const rates = (tier: string) => {
    const perMillion = (key: string) => {
      const perToken = entry[key + tier];
      return typeof perToken === "number" && perToken > 0 ? Math.round(perToken * 1e12) / 1e6 : undefined;
    };
    return {
      input: perMillion("input_cost_per_token"),
      output: perMillion("output_cost_per_token"),
      cacheRead: perMillion("cache_read_input_token_cost"),
      cacheWrite: perMillion("cache_creation_input_token_cost"),
      cacheWriteHour: perMillion("cache_creation_input_token_cost_above_1hr"),
    };
  };
  const tiers = Object.keys(entry).flatMap(
    (key) => /^input_cost_per_token_above_(\d+)k_tokens$/.exec(key)?.[1] ?? [],
  );
  const reasoning = entry.output_cost_per_reasoning_token ?? entry.output_cost_per_token;
  if (tiers.length > 1 || entry.tiered_pricing || reasoning !== entry.output_cost_per_token) return null;

  const [thousands] = tiers;
  const price = {
    ...rates(""),
    maxInputTokens: entry.max_input_tokens,
    maxOutputTokens: entry.max_output_tokens,
    longContext: thousands && {
      ...rates(`_above_${thousands}k_tokens`),
      aboveTokens: Number(thousands) * 1000,
    },
  };
  return priceSchema.safeParse(price).data ?? null;
}
