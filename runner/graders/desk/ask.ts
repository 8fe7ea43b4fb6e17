import { messageOf } from "@/lib/contracts/errors";
import type { Price } from "@/lib/contracts/models";
import type { ModelLine } from "./line";
import { correction } from "./text";
import { countTokens, fitTokens } from "./tokens";
import type { Answer, Unanswered, Question, Turn } from "./types";

/** docs/judges.md states each of these. */
export const MAX_MODEL_REPLIES = 3;
const MAX_REFUSALS = 2;
const THINKING_TOKENS = 25_000;
/** Of a reply that could not be read, and of the reason, when both are shown to the model again. */
const ECHO_TOKENS = 400;
const WHY_TOKENS = 150;

/** Most models' reply shares their window with the prompt, and so may a correction. */
export const roomForQuestion = ({ maxInputTokens, maxOutputTokens }: Price) =>
  maxInputTokens -
  Math.floor(Math.min(maxOutputTokens + ECHO_TOKENS + WHY_TOKENS, THINKING_TOKENS, maxInputTokens / 4));

function limitFor(
  { model: { price }, reasons }: ModelLine,
  wanted: number,
  system: string,
  turns: Turn[],
): number {
  const free = turns.reduce(
    (left, { text }) => left - countTokens(text),
    price.maxInputTokens - countTokens(system),
  );
  const roomy = wanted + (reasons ? THINKING_TOKENS : 0);
  return Math.min(price.maxOutputTokens, Math.max(wanted, Math.min(roomy, free)));
}

/** Asks until a whole reply can be read, or the tries are used up. Nothing else ever becomes a value. */
export async function askOn<Value>(line: ModelLine, question: Question<Value>): Promise<Answer<Value>> {
  const { model, system, schema } = question;
  let { turns, maxOutputTokens: wanted } = question;
  let failure: Unanswered | undefined;
  for (let replies = 0, refusals = 0; replies < MAX_MODEL_REPLIES && refusals < MAX_REFUSALS; replies++) {
    const reply = await line.put({
      model,
      system,
      turns,
      schema,
      limit: limitFor(line, wanted, system, turns),
    });
    if ("ok" in reply) return reply.tooLong && failure ? failure : reply;

    const { ending, text } = reply;
    if (ending === "refused") {
      refusals++;
      failure = { ok: false, problem: "refused", detail: `${model} refused to answer.` };
    } else if (ending !== "whole" || text.trim() === "") {
      if (ending === "cut") wanted *= 2;
      const how = {
        cut: "was cut off at its limit",
        broken: "did not come to a proper end",
        whole: "was empty",
      };
      failure = { ok: false, problem: "malformed", detail: `The reply of ${model} ${how[ending]}.` };
    } else {
      try {
        return { ok: true, value: question.read(text), text };
      } catch (error) {
        const why = fitTokens(messageOf(error), WHY_TOKENS, "start");
        failure = {
          ok: false,
          problem: "malformed",
          detail: `The reply of ${model} could not be read. ${why}`,
        };
        turns = [
          ...question.turns,
          { role: "assistant", text: fitTokens(text, ECHO_TOKENS) },
          { role: "user", text: correction(why) },
        ];
      }
    }
  }
  return failure!;
}
