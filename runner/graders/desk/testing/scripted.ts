import { MAX_MODEL_REPLIES } from "../ask";
import type { Desk, Unanswered, Question } from "../types";

type Said = string | Partial<Unanswered>;

/** A desk with no provider behind it. As on a real one, a reply that cannot be read is asked for again. */
export function scriptedDesk(
  script: (question: Question<unknown>) => Said | Promise<Said>,
  { inputTokens = 100_000, parallel = 8 } = {},
): Desk & { asked: Question<unknown>[] } {
  const asked: Question<unknown>[] = [];
  return {
    asked,
    parallel,
    spentNanoUsd: 0,
    inputTokens: () => inputTokens,
    async ask(question) {
      asked.push(question);
      for (let replies = 1; ; replies++) {
        const text = await script(question);
        if (typeof text !== "string")
          return { ok: false, problem: "unavailable", detail: "Scripted.", ...text };
        try {
          return { ok: true, value: question.read(text), text };
        } catch (error) {
          if (replies === MAX_MODEL_REPLIES)
            return { ok: false, problem: "malformed", detail: String(error) };
        }
      }
    },
  };
}
