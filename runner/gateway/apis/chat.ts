import { modelNameOf, providerOf, type Tokens } from "@/lib/contracts/models";
import { invalid, unmetered } from "../denial";
import type { AssistantMessage, ModelMessage, ToolCall } from "../exchange";
import { type Json, objectOf, objectsOf, stringOf } from "../json";
import { plainRole, contentText } from "./content";
import { type Dialect, emptyReply, type Reader } from "./dialect";
import { removeFields, removeHostedTools, ROUTING, standardTier, wholeField } from "./fields";
import { openaiTokens } from "./openai-usage";

const MAX_REPLIES = 128;

/** Local servers take these in place of the limit and of `n`. */
const ALIASES = ["n_predict", "max_new_tokens", "n_cmpl", "best_of"];

/** OpenAI's reasoning models refuse the older name, and many other servers know no other. */
const limitField = (modelId: string) =>
  providerOf(modelId) === "openai" || /^(gpt-|o)\d/.test(modelNameOf(modelId))
    ? "max_completion_tokens"
    : "max_tokens";

function toolCall(call: Json): ToolCall {
  const { name, arguments: given, input } = objectOf(call.function ?? call.custom);
  return { id: stringOf(call.id), name: stringOf(name), arguments: stringOf(given ?? input) };
}

const callsOf = (message: Json) =>
  message.function_call ? [{ function: message.function_call } as Json] : objectsOf(message.tool_calls);

const assistant = (message: Json): AssistantMessage => ({
  role: "assistant",
  text: contentText(message.content) || stringOf(message.refusal),
  reasoning: stringOf(message.reasoning_content ?? message.reasoning),
  toolCalls: callsOf(message).map(toolCall),
});

function toMessage(message: Json): ModelMessage {
  if (message.role === "assistant") return assistant(message);
  const text = contentText(message.content);
  return message.role === "tool" || message.role === "function"
    ? { role: "tool", callId: stringOf(message.tool_call_id), text }
    : { role: plainRole(message.role), text };
}

function reader(): Reader {
  const reply = emptyReply();
  const calls = new Map<unknown, ToolCall>();
  let stopReason: string | null = null;
  let tokens: Tokens | null = null;

  /** A whole reply reads as a stream of one piece. */
  function read(data: Json, field: "message" | "delta") {
    tokens = openaiTokens(data.usage, "prompt", "completion") ?? tokens;
    const choice = objectsOf(data.choices).find(({ index }) => !index) ?? {};
    const piece = objectOf(choice[field]);
    const { text, reasoning } = assistant(piece);
    reply.text += text;
    reply.reasoning += reasoning;
    stopReason = stringOf(choice.finish_reason) || stopReason;
    callsOf(piece).forEach((call, position) => {
      const place = call.index ?? call.id ?? position;
      const [sofar, more] = [calls.get(place), toolCall(call)];
      if (sofar) sofar.arguments += more.arguments;
      else calls.set(place, more);
    });
  }

  return {
    readWhole: (body) => read(body, "message"),
    readEvent(data) {
      read(data, "delta");
      return data.usage && objectsOf(data.choices).length === 0 ? "usage" : "content";
    },
    tokens: () => tokens,
    result: () => ({ reply: { ...reply, toolCalls: [...calls.values()] }, stopReason }),
  };
}

export const chatDialect: Dialect = {
  api: "chat",
  path: "/chat/completions",
  conversation: "messages",
  counter: null,

  restrict(body, modelId, removed) {
    if (body.audio || [body.modalities].flat().includes("audio")) throw unmetered("audio");
    if (body.web_search_options) throw unmetered("web_search_options");
    removeFields(body, ["prediction", ...ALIASES, ...ROUTING], removed);
    removeHostedTools(body, removed);
    standardTier(body, modelId, removed);
    if (body.stream) body.stream_options = { ...objectOf(body.stream_options), include_usage: true };
  },

  output(body, modelId) {
    const replies = wholeField(body, "n", 1) ?? 1;
    if (replies > MAX_REPLIES) throw invalid(`n may be at most ${MAX_REPLIES}.`);
    return {
      asked: wholeField(body, "max_completion_tokens", 1) ?? wholeField(body, "max_tokens", 1),
      replies,
      least: 1,
      limitTo(tokens) {
        delete body.max_tokens;
        delete body.max_completion_tokens;
        body[limitField(modelId)] = tokens;
      },
    };
  },

  reader,

  transcript: (body) => ({
    messages: objectsOf(body.messages).map(toMessage),
    continues: false,
    tools: objectsOf(body.tools ?? body.functions),
  }),
};
