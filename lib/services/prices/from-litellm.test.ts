import { expect, test } from "vitest";
import { pricesFromLitellm } from "./from-litellm";

test("a model is taken from LiteLLM's list only if all its text has a price", () => {
  const entry = {
    ...{ litellm_provider: "openai", mode: "chat", max_input_tokens: 1000, max_output_tokens: 100 },
    ...{ input_cost_per_token: 1.1e-6, output_cost_per_token: 4.4e-6, cache_read_input_token_cost: 2.75e-8 },
  };
  const long = {
    input_cost_per_token_above_200k_tokens: 2e-6,
    output_cost_per_token_above_200k_tokens: 8e-6,
  };
  const list = {
    plain: entry,
    "xai/long": { ...entry, ...long, litellm_provider: "xai" },
    retired: { ...entry, deprecation_date: "2026-01-01" },
    zero: { ...entry, input_cost_per_token: 0 },
    unbounded: { ...entry, max_output_tokens: undefined },
    "half-a-tier": { ...entry, input_cost_per_token_above_200k_tokens: 2e-6 },
    "dearer-thought": { ...entry, output_cost_per_reasoning_token: 9e-6 },
    "talks-audio": entry,
    embeds: { ...entry, mode: "embedding" },
  };
  const price = { input: 1.1, output: 4.4, cacheRead: 0.0275, maxInputTokens: 1000, maxOutputTokens: 100 };
  expect(pricesFromLitellm(list, "2026-06-01")).toEqual({
    "openai/plain": price,
    "xai/long": { ...price, longContext: { input: 2, output: 8, aboveTokens: 200_000 } },
  });
});
