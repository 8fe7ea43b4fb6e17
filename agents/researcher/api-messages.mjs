import { callGateway } from "./gateway.mjs";

export async function askMessages({ model, system, turns, tools, mayUseTools, maxTokens }) {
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
    `${process.env.ANTHROPIC_BASE_URL}/v1/messages`,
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
