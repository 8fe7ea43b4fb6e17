import type { Tokens } from "@/lib/contracts/models";
import type { ModelApi, AssistantMessage, Exchange } from "../exchange";
import type { Json } from "../json";

export interface OutputLimit {
  /** The request's own limit on each reply. */
  asked: number | null;
  replies: number;
  /** A limit below this would make the request invalid. */
  least: number;
  limitTo(tokens: number): void;
}

/** An `opening` shows no work yet, so a failure just after it can be tried again unseen. */
export type EventKind = "opening" | "content" | "usage" | "last";

/** Follows one reply, whole or streamed. */
export interface Reader {
  readWhole(body: Json): void;
  readEvent(data: Json): EventKind;
  /** The provider's latest count. Its output is final only if the reply came to its end. */
  tokens(): Tokens | null;
  result(): { reply: AssistantMessage; stopReason: string | null };
}

/** What differs between the APIs. */
export interface Dialect {
  api: ModelApi;
  /** Under the provider's base address. */
  path: string;
  /** The field that holds the messages. */
  conversation: string;
  /** The free call that counts a prompt, and the fields that it takes. */
  counter: { path: string; fields: string[] } | null;
  /** Takes out of the request what would be billed at other than the listed prices, and tells `removed`. */
  restrict(body: Json, modelId: string, removed: (what: string) => void): void;
  output(body: Json, modelId: string): OutputLimit;
  reader(): Reader;
  transcript(body: Json): Pick<Exchange, "messages" | "continues" | "tools">;
}

export const NO_TOKENS: Tokens = {
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cacheWriteHour: 0,
  output: 0,
  reasoning: 0,
};

export const emptyReply = (): AssistantMessage => ({
  role: "assistant",
  text: "",
  reasoning: "",
  toolCalls: [],
});
