// One form of conversation, sent in either provider's. A turn is one of:
//   { role: "user", results: [{ id, output }], text }
//   { role: "assistant", text, calls: [{ id, name, input }], raw }
// `raw` is the reply as it came. It goes back unchanged, as it may hold signed reasoning.
import { callGateway } from "./gateway.mjs";

const { ASSAY_MODEL = "", OPENAI_BASE_URL, ANTHROPIC_BASE_URL } = process.env;
const [provider, ...rest] = ASSAY_MODEL.split("/");
const model = rest.join("/");

/** Gives the model's turn, and how many tokens the conversation now holds. */
export const ask = provider === "anthropic" ? askMessages : askChat;

async function askMessages({ system, turns, tools, mayUseTools, maxTokens }) {
  const messages = turns.map(({ role, raw, results, text }) => ({
    role,
    content:
      role === "assistant"
        ? raw
        : [
            ...results.map(({ id, output }) => ({ type: "tool_result", tool_use_id: id, content: output })),
            { type: "text", text },
          ],
  }));
  messages.at(-1).content.at(-1).cache_control = { type: "ephemeral" };
  const { content, usage } = await callGateway(
    `${ANTHROPIC_BASE_URL}/v1/messages`,
    {
      model,
      system,
      messages,
      max_tokens: maxTokens,
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: parameters,
      })),
      tool_choice: { type: mayUseTools ? "auto" : "none" },
    },
    { "anthropic-version": "2023-06-01" },
  );
  const blocks = content.filter((block) => block.type !== "text" || block.text.trim());
  const ofType = (type) => blocks.filter((block) => block.type === type);
  return {
    turn: {
      role: "assistant",
      text: ofType("text")
        .map(({ text }) => text)
        .join("\n"),
      calls: ofType("tool_use").map(({ id, name, input }) => ({ id, name, input })),
      // An empty turn would be refused when it is sent back.
      raw: blocks.length > 0 ? blocks : [{ type: "text", text: "(no reply)" }],
    },
    tokens:
      usage.input_tokens +
      (usage.cache_read_input_tokens ?? 0) +
      (usage.cache_creation_input_tokens ?? 0) +
      usage.output_tokens,
  };
}

async function askChat({ system, turns, tools, mayUseTools, maxTokens }) {
  const messages = turns.flatMap(({ role, raw, results, text }) =>
    role === "assistant"
      ? raw
      : [
          ...results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
          { role, content: text },
        ],
  );
  const { choices, usage } = await callGateway(`${OPENAI_BASE_URL}/chat/completions`, {
    model,
    messages: [{ role: "system", content: system }, ...messages],
    // OpenAI's reasoning models refuse the older name, and some other servers know no other.
    [provider === "openai" ? "max_completion_tokens" : "max_tokens"]: maxTokens,
    tools: tools.map(({ name, description, parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    })),
    tool_choice: mayUseTools ? "auto" : "none",
  });
  const { content, tool_calls: asked, reasoning_content } = choices[0].message;
  const calls = (asked ?? []).map(({ id, function: call }) => ({
    id,
    name: call.name,
    input: parseOrNull(call.arguments),
  }));
  const raw = { role: "assistant", content: content ?? "", reasoning_content };
  // Local servers parse the arguments again at each step, and would fail on broken ones for ever.
  if (calls.length > 0) {
    raw.tool_calls = asked.map((call, index) =>
      calls[index].input ? call : { ...call, function: { ...call.function, arguments: "{}" } },
    );
  }
  return {
    turn: { role: "assistant", text: content ?? "", calls, raw },
    tokens: usage?.total_tokens ?? JSON.stringify(messages).length / 3,
  };
}

function parseOrNull(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
