// One form of conversation, sent in any of three APIs. A turn is one of:
//   { role: "user", results: [{ id, output }], text }
//   { role: "assistant", text, calls: [{ id, name, input }], raw }
// `raw` is the reply as it came. It goes back unchanged, as it may hold signed reasoning.
import { askChat } from "./api-chat.mjs";
import { askMessages } from "./api-messages.mjs";
import { askResponses } from "./api-responses.mjs";

const [provider, ...name] = (process.env.ASSAY_MODEL ?? "").split("/");

/** Nearly every other provider, and every local server, speaks Chat Completions. */
const api = { anthropic: askMessages, openai: askResponses }[provider] ?? askChat;

/** Gives the model's turn, and how many tokens the conversation now holds. */
export const ask = (question) => api({ model: name.join("/"), ...question });
