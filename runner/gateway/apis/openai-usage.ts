import type { Tokens } from "@/lib/contracts/models";
import { countOf, objectOf } from "../json";

/** Both of OpenAI's APIs count cached tokens within the prompt's, and differ only in two words. */
export function openaiTokens(given: unknown, promptWord: string, outputWord: string): Tokens | null {
  const usage = objectOf(given);
  const prompt = countOf(usage[`${promptWord}_tokens`]);
  const written = countOf(usage[`${outputWord}_tokens`]);
  // Servers that do not count say zero.
  if (!prompt || written === null) return null;

  const details = objectOf(usage[`${promptWord}_tokens_details`]);
  const cacheRead = Math.min(countOf(details.cached_tokens) ?? 0, prompt);
  const cacheWrite = Math.min(countOf(details.cache_write_tokens) ?? 0, prompt - cacheRead);
  // Some compatible servers count reasoning in the total alone.
  const output = Math.max(written, (countOf(usage.total_tokens) ?? 0) - prompt);
  const reasoning =
    countOf(objectOf(usage[`${outputWord}_tokens_details`]).reasoning_tokens) ?? output - written;
  return {
    input: prompt - cacheRead - cacheWrite,
    cacheRead,
    cacheWrite,
    cacheWriteHour: 0,
    output,
    reasoning: Math.min(reasoning, output),
  };
}
