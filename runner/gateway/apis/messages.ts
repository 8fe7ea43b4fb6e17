import type { Tokens } from "@/lib/contracts/models";
import { unmetered } from "../denial";
import type { AssistantMessage, ModelMessage } from "../exchange";
import { countOf, type Json, objectOf, objectsOf, stringOf } from "../json";
import { plainRole, contentText } from "./content";
import type { Dialect, Reader } from "./dialect";
import { agentRuns, removeFields, removeHostedTools, ROUTING, wholeField } from "./fields";

const LEAST_THINKING = 1024;

function assistant(content: unknown): AssistantMessage {
  const blocks = objectsOf(content);
  return {
    role: "assistant",
    text: contentText(content),
    reasoning: contentText(blocks.map(({ thinking }) => ({ text: thinking }))),
    toolCalls: blocks
      .filter(({ type }) => type === "tool_use")
      .map(({ id, name, input, partial_json: streamed }) => ({
        id: stringOf(id),
        name: stringOf(name),
        arguments: stringOf(streamed) || JSON.stringify(input ?? {}),
      })),
  };
}

function toMessages({ role, content }: Json): ModelMessage[] {
  if (role === "assistant") return [assistant(content)];
  const results = objectsOf(content)
    .filter(({ type }) => type === "tool_result")
    .map((block): ModelMessage => ({
      role: "tool",
      callId: stringOf(block.tool_use_id),
      text: contentText(block.content),
    }));
  const text = contentText(content);
  return text ? [...results, { role: plainRole(role), text }] : results;
}

/** Unlike OpenAI's, this count of the input leaves out what was read from the cache or written to it. */
function toTokens(usage: Json): Tokens | null {
  const [input, output] = [countOf(usage.input_tokens), countOf(usage.output_tokens)];
  if (input === null || output === null) return null;
  const cacheRead = countOf(usage.cache_read_input_tokens) ?? 0;
  const written = countOf(usage.cache_creation_input_tokens) ?? 0;
  if (input + cacheRead + written === 0) return null;
  const hour = Math.min(countOf(objectOf(usage.cache_creation).ephemeral_1h_input_tokens) ?? 0, written);
  const reasoning = Math.min(countOf(objectOf(usage.output_tokens_details).thinking_tokens) ?? 0, output);
  return { input, cacheRead, cacheWrite: written - hour, cacheWriteHour: hour, output, reasoning };
}

function reader(): Reader {
  const blocks = new Map<unknown, Json>();
  const usage: Json = {};
  let stopReason: string | null = null;

  /** Counts are running totals, and an event leaves out those that it has nothing to say about. */
  function update(counts: unknown, { stop_reason: reason }: Json) {
    for (const [name, value] of Object.entries(objectOf(counts))) usage[name] = value ?? usage[name];
    stopReason = stringOf(reason) || stopReason;
  }

  function readWhole(message: Json) {
    objectsOf(message.content).forEach((block, index) => blocks.set(index, block));
    update(message.usage, message);
  }

  return {
    readWhole,
    readEvent({ type, index, message, content_block: started, delta, usage: counts }) {
      if (type === "message_start") readWhole(objectOf(message));
      if (type === "message_delta") update(counts, objectOf(delta));
      if (type === "content_block_start") blocks.set(index, objectOf(started));
      const block = type === "content_block_delta" && blocks.get(index);
      if (block) {
        for (const field of ["text", "thinking", "partial_json"]) {
          const more = stringOf(objectOf(delta)[field]);
          if (more) block[field] = stringOf(block[field]) + more;
        }
      }
      if (type === "message_stop") return "last";
      return type === "message_start" || type === "ping" ? "opening" : "content";
    },
    tokens: () => toTokens(usage),
    result: () => ({ reply: assistant([...blocks.values()]), stopReason }),
  };
}

export const messagesDialect: Dialect = {
  api: "messages",
  path: "/messages",
  conversation: "messages",
  counter: {
    path: "/messages/count_tokens",
    fields: [
      "model",
      "messages",
      "system",
      "tools",
      "tool_choice",
      "thinking",
      "output_config",
      "output_format",
      "thread",
      "resumption",
    ],
  },

  restrict(body, _modelId, removed) {
    if (body.compaction) throw unmetered("requests for compaction");
    const added = objectsOf(body.messages)
      .flatMap(({ content }) => objectsOf(content))
      .filter(({ type }) => type === "tool_addition");
    if (!added.every(({ tool }) => agentRuns(objectOf(objectOf(tool).definition)))) {
      throw unmetered("a hosted tool in a message");
    }
    const dearer = ["speed", "inference_geo", "billing_policy", "container", "mcp_servers"];
    removeFields(body, [...dearer, ...ROUTING], removed);
    removeHostedTools(body, removed);

    const management = objectOf(body.context_management);
    const edits = objectsOf(management.edits);
    const clearing = edits.filter(({ type }) => stringOf(type).startsWith("clear_"));
    if (clearing.length === edits.length) return;
    removed("compaction by the provider");
    management.edits = clearing;
  },

  output(body) {
    const asked = wholeField(body, "max_tokens", 0);
    const thinking = objectOf(body.thinking);
    const budget = countOf(thinking.budget_tokens);
    return {
      asked,
      replies: 1,
      least: budget === null ? 1 : LEAST_THINKING + 1,
      limitTo(tokens) {
        body.max_tokens = tokens;
        if (budget === null) return;
        const crowded = tokens !== asked && budget >= tokens;
        thinking.budget_tokens = crowded ? Math.max(LEAST_THINKING, Math.floor(tokens / 2)) : budget;
      },
    };
  },

  reader,

  transcript: (body) => ({
    messages: [{ role: "system", content: body.system }, ...objectsOf(body.messages)].flatMap(toMessages),
    continues: objectOf(body.thread).type === "continue",
    tools: objectsOf(body.tools),
  }),
};
