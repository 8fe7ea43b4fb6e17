import { callGateway } from "./gateway.mjs";
import { parseOrNull } from "./json.mjs";

export async function askChat({ model, system, turns, tools, mayUseTools, maxTokens }) {
  const messages = turns.flatMap(({ role, raw, results, text }) =>
    role === "assistant"
      ? raw
      : [
          ...results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
          { role, content: text },
        ],
  );
  const { choices, usage } = await callGateway(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    model,
    messages: [{ role: "system", content: system }, ...messages],
    max_tokens: maxTokens,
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
