import { unmetered } from "../denial";
import type { AssistantMessage, ModelMessage } from "../exchange";
import { type Json, objectOf, objectsOf, stringOf } from "../json";
import { joinTexts, plainRole, contentText } from "./content";
import { type Dialect, emptyReply, type Reader } from "./dialect";
import { removeFields, removeHostedTools, ROUTING, standardTier, wholeField } from "./fields";
import { openaiTokens } from "./openai-usage";

const OPENING = ["response.created", "response.queued", "response.in_progress"];
const LAST = ["response.completed", "response.incomplete", "response.failed"];

const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value ?? {}));

/** One turn of the model is several items. Tells whether this is such an item. */
function addToReply(reply: AssistantMessage, item: Json): boolean {
  const type = stringOf(item.type);
  if (item.role === "assistant") reply.text = joinTexts(reply.text, contentText(item.content));
  else if (type === "reasoning") {
    reply.reasoning = joinTexts(reply.reasoning, contentText(item.content) || contentText(item.summary));
  } else if (type.endsWith("_call")) {
    reply.toolCalls.push({
      id: stringOf(item.call_id ?? item.id),
      name: stringOf(item.name) || type.slice(0, -"_call".length),
      arguments: asText(item.arguments ?? item.input ?? item.action ?? item.actions ?? item.operation),
    });
  } else return false;
  return true;
}

function toMessages(items: Json[]): ModelMessage[] {
  const messages: ModelMessage[] = [];
  for (const item of items) {
    const last = messages.at(-1);
    const reply = last?.role === "assistant" ? last : emptyReply();
    if (addToReply(reply, item)) {
      if (reply !== last) messages.push(reply);
    } else if (stringOf(item.type).endsWith("_output")) {
      const result = item.output ?? item.tools ?? "";
      messages.push({
        role: "tool",
        callId: stringOf(item.call_id ?? item.id),
        text: contentText(result) || asText(result),
      });
    } else if (item.content !== undefined) {
      messages.push({ role: plainRole(item.role), text: contentText(item.content) });
    }
  }
  return messages;
}

function reader(): Reader {
  const done: Json[] = [];
  let unfinished = "";
  let response: Json = {};
  return {
    readWhole: (body) => void (response = body),
    readEvent(data) {
      const type = stringOf(data.type);
      if (type === "response.output_text.delta") unfinished += stringOf(data.delta);
      if (type === "response.output_item.done") {
        done.push(objectOf(data.item));
        unfinished = "";
      }
      if (!LAST.includes(type)) return OPENING.includes(type) ? "opening" : "content";
      response = objectOf(data.response);
      return "last";
    },
    tokens: () => openaiTokens(response.usage, "input", "output"),
    result() {
      const reply = emptyReply();
      const listed = objectsOf(response.output);
      const items = listed.length > 0 ? listed : [...done, { role: "assistant", content: unfinished }];
      for (const item of items) addToReply(reply, item);
      const stopReason = stringOf(objectOf(response.incomplete_details).reason ?? response.status) || null;
      return { reply, stopReason };
    },
  };
}

export const responsesDialect: Dialect = {
  api: "responses",
  path: "/responses",
  conversation: "input",
  counter: {
    path: "/responses/input_tokens",
    fields: [
      "model",
      "input",
      "instructions",
      "conversation",
      "previous_response_id",
      "tools",
      "tool_choice",
      "parallel_tool_calls",
      "reasoning",
      "text",
      "truncation",
    ],
  },

  restrict(body, modelId, removed) {
    const items = objectsOf(body.input);
    if (body.background) throw unmetered("background calls");
    if (body.prompt) throw unmetered("stored prompts");
    if ((objectOf(body.reasoning).mode ?? "standard") !== "standard") throw unmetered("that reasoning mode");
    if (items.some(({ type }) => type === "compaction_trigger")) throw unmetered("requests for compaction");
    removeFields(body, ["context_management", "multi_agent", ...ROUTING], removed);
    removeHostedTools(body, removed);
    if (items.filter((item) => removeHostedTools(item, removed)).length > 0) body.input = items;
    standardTier(body, modelId, removed);
  },

  output: (body) => ({
    asked: wholeField(body, "max_output_tokens", 1),
    replies: 1,
    least: 16,
    limitTo: (tokens) => void (body.max_output_tokens = tokens),
  }),

  reader,

  transcript(body) {
    const items = typeof body.input === "string" ? [{ content: body.input }] : objectsOf(body.input);
    const instructions = body.instructions ? [{ role: "system", content: body.instructions }] : [];
    const added = objectsOf(body.input).filter(({ type }) => type === "additional_tools");
    return {
      messages: toMessages([...instructions, ...items]),
      continues: Boolean(body.previous_response_id ?? body.conversation),
      tools: [body, ...added].flatMap(({ tools }) => objectsOf(tools)),
    };
  },
};
