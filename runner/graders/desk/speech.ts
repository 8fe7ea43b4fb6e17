import { z } from "zod";
import { modelNameOf, providerOf } from "@/lib/contracts/models";
import { chatDialect } from "../../gateway/apis/chat";
import { contentText } from "../../gateway/apis/content";
import type { Dialect } from "../../gateway/apis/dialect";
import { messagesDialect } from "../../gateway/apis/messages";
import { type Json, objectOf, objectsOf, stringOf } from "../../gateway/json";
import type { Turn } from "./types";

export interface Asking {
  model: string;
  system: string;
  turns: Turn[];
  limit: number;
  schema: z.ZodType | undefined;
}

/** Only a `whole` reply is read: half of one, or what comes before a refusal, may look like an answer. */
export interface ModelReply {
  ending: "whole" | "cut" | "refused" | "broken";
  text: string;
}

/** How a question is put in one API, and its reply taken. No temperature is set, as reasoning models refuse one. */
export interface Speech {
  dialect: Dialect;
  request(asking: Asking): Json;
  reply(body: Json): ModelReply;
}

/** Many chat templates refuse two messages of one role in a row. */
function listed(turns: Turn[], contentOf: (run: Turn[]) => unknown) {
  const runs: Turn[][] = [];
  for (const turn of turns.filter(({ text }) => text.trim() !== "")) {
    if (runs.at(-1)?.[0]?.role === turn.role) runs.at(-1)!.push(turn);
    else runs.push([turn]);
  }
  return runs.map((run) => ({ role: run[0]!.role, content: contentOf(run) }));
}

const joined = (run: Turn[]) => run.map(({ text }) => text).join("\n\n");

const MAX_CACHE_MARKS = 4;

function asBlocks(turns: Turn[]) {
  const marked = turns.filter(({ cache }) => cache).slice(-MAX_CACHE_MARKS);
  return (run: Turn[]) =>
    run.map((turn) => ({
      type: "text",
      text: turn.text,
      cache_control: marked.includes(turn) ? { type: "ephemeral" } : undefined,
    }));
}

const endings = (table: Record<string, ModelReply["ending"]>) => {
  const known = new Map(Object.entries(table));
  return (reason: unknown) => known.get(stringOf(reason)) ?? "broken";
};

const chatEnding = endings({ stop: "whole", eos: "whole", length: "cut", content_filter: "refused" });

const chatSpeech: Speech = {
  dialect: chatDialect,
  request: ({ model, system, turns, limit, schema }) => ({
    model: modelNameOf(model),
    messages: [...(system ? [{ role: "system", content: system }] : []), ...listed(turns, joined)],
    // The gateway gives it the name that this provider takes.
    max_tokens: limit,
    response_format: schema && {
      type: "json_schema",
      json_schema: {
        name: "answer",
        schema: z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }),
      },
    },
  }),
  reply(body) {
    const [choice = {}] = objectsOf(body.choices);
    const { content, refusal } = objectOf(choice.message);
    const refused = Boolean(refusal) || objectsOf(content).some(({ type }) => type === "refusal");
    return { ending: refused ? "refused" : chatEnding(choice.finish_reason), text: contentText(content) };
  },
};

const messagesEnding = endings({
  end_turn: "whole",
  max_tokens: "cut",
  model_context_window_exceeded: "cut",
  refusal: "refused",
});

/** Its structured output takes only a part of JSON Schema, so the form of the answer is left to the prompt. */
const messagesSpeech: Speech = {
  dialect: messagesDialect,
  request: ({ model, system, turns, limit }) => ({
    model: modelNameOf(model),
    system: system || undefined,
    messages: listed(turns, asBlocks(turns)),
    max_tokens: limit,
  }),
  reply: (body) => ({
    ending: messagesEnding(body.stop_reason),
    text: contentText(objectsOf(body.content).filter(({ type }) => type === "text")),
  }),
};

export const speechOf = (model: string) => (providerOf(model) === "anthropic" ? messagesSpeech : chatSpeech);
