import type { Tokens } from "@/lib/contracts/models";

export type ModelApi = "chat" | "responses" | "messages";

export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them: usually JSON, but a free-form tool takes any text. */
  arguments: string;
}

/** In `text`, an image, a sound or a file is a mark such as "[image]". */
export interface AssistantMessage {
  role: "assistant";
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
}

export type ModelMessage =
  | { role: "system" | "user"; text: string }
  | AssistantMessage
  | { role: "tool"; callId: string; text: string };

/** One call that a provider answered, in a form common to the three APIs. Nothing in it has been scrubbed. */
export interface Exchange {
  /** That of its `ModelCall`. */
  sequence: number;
  api: ModelApi;
  /** provider/model */
  model: string;
  /** All that was sent, instructions first. A reply that is sent back is one message here too. */
  messages: ModelMessage[];
  /** The provider holds the earlier messages, so `messages` has only the instructions and what is new. */
  continues: boolean;
  /** The tools offered, as they were sent. */
  tools: unknown[];
  /** The first choice, or as much of it as arrived. */
  reply: AssistantMessage;
  /** The provider's own word, or null if the reply was cut off. */
  stopReason: string | null;
  tokens: Tokens;
  costNanoUsd: number;
  estimated: boolean;
  startedAt: Date;
  endedAt: Date;
}
