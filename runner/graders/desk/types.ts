import type { z } from "zod";
import type { NoAnswer } from "@/lib/contracts/graders/judges";

export interface Turn {
  role: "user" | "assistant";
  text: string;
  /** Other questions begin as this one does up to here, so the provider may keep that part. */
  cache?: true;
}

export interface Question<Value> {
  /** provider/model */
  model: string;
  system: string;
  turns: Turn[];
  /** For the answer. A model that reasons gets more. */
  maxOutputTokens: number;
  /** Given to a provider that can hold a reply to it. `read` must check all the same. */
  schema?: z.ZodType;
  /** Takes the reply's text. Whatever it throws is told to the model, which may try again; then it is `malformed`. */
  read(text: string): Value;
}

export interface Unanswered {
  ok: false;
  problem: NoAnswer;
  detail: string;
  /** The provider says that the question passes the model's window. A shorter one may be answered. */
  tooLong?: true;
}

export type Answer<Value> = { ok: true; value: Value; text: string } | Unanswered;

/** Where a grader asks models: through a gateway of its own, a few at a time, within the grader's budget. */
export interface Desk {
  /** It rejects only when the work is ended from outside. */
  ask<Value>(question: Question<Value>): Promise<Answer<Value>>;
  /** The most tokens that a question to that model may hold. */
  inputTokens(model: string): number;
  /** How many questions it keeps open. Any more wait their turn. */
  readonly parallel: number;
  readonly spentNanoUsd: number;
}
