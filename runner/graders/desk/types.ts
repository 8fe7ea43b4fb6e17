import type { NoAnswer } from "@/lib/contracts/graders/judges";

export interface Turn {
  role: "user" | "assistant";
  text: string;
}

export interface Question<Value> {
  /** provider/model */
  model: string;
  system: string;
  turns: Turn[];
  maxOutputTokens: number;
  /** Takes the reply's text. Whatever it throws is told to the model, which may try again; then it is `malformed`. */
  read(text: string): Value;
}

export type Answer<Value> =
  { ok: true; value: Value; text: string } | { ok: false; problem: NoAnswer; detail: string };

/** Where a grader asks models: through a gateway of its own, a few at a time, within the grader's budget. */
export interface Desk {
  /** It rejects only when the work is ended from outside. */
  ask<Value>(question: Question<Value>): Promise<Answer<Value>>;
  /** The most tokens that a question to that model may hold. */
  inputTokens(model: string): number;
}
