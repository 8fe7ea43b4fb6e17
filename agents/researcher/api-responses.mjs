import { callGateway } from "./gateway.mjs";
import { parseOrNull } from "./json.mjs";

export async function askResponses({ model, system, turns, tools, mayUseTools, maxTokens }) {
  const input = turns.flatMap(({ role, raw, results, text }) =>
    role === "assistant"
      ? raw
      : [
          ...results.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output })),
          { role, content: text },
        ],
  );
  const { output, usage } = await callGateway(`${process.env.OPENAI_BASE_URL}/responses`, {
    model,
    instructions: system,
    input,
    store: false,
    max_output_tokens: maxTokens,
    // In strict mode, no argument could be left out.
    tools: tools.map(({ name, description, parameters }) => ({
      type: "function",
      name,
      description,
      parameters,
      strict: false,
    })),
    tool_choice: mayUseTools ? "auto" : "none",
  });
  const ofType = (type) => output.filter((item) => item.type === type);
  return {
    turn: {
      role: "assistant",
      text: ofType("message")
        .flatMap(({ content }) => content.map((part) => part.text ?? part.refusal))
        .join("\n"),
      calls: ofType("function_call").map((call) => ({
        id: call.call_id,
        name: call.name,
        input: parseOrNull(call.arguments),
      })),
      // Reasoning that was cut off before it led to anything would be refused when it is sent back.
      raw: output.slice(0, output.findLastIndex(({ type }) => type !== "reasoning") + 1),
    },
    tokens: usage.total_tokens,
  };
}
