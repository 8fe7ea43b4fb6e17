import { once } from "node:events";
import http from "node:http";
import { text as readText } from "node:stream/consumers";
import type { Tokens } from "@/lib/contracts/models";
import type { ModelApi } from "../exchange";
import { REPLIES } from "./replies";

export interface Seen {
  /** Counts the model calls that had the right key, from 0. */
  index: number;
  api: ModelApi;
  url: string;
  headers: http.IncomingHttpHeaders;
  text: string;
  body: ReturnType<typeof JSON.parse>;
  toolNames: string[];
  /** What the tools have returned so far in this conversation. */
  toolResults: string[];
}

export interface Turn {
  text?: string;
  reasoning?: string;
  /** Text for `arguments` makes a call to a free-form tool of the Responses API. */
  toolCalls?: { name: string; arguments: object | string; id?: string; namespace?: string }[];
  /** By default, one for every four characters. The output is cut to the request's limit. */
  tokens?: Partial<Tokens>;
  /** Answered in place of a reply, and not billed. */
  fault?: { status: number; body?: object | string; headers?: Record<string, string> };
  /** A stream waits for this before its last two events. */
  hold?: Promise<unknown>;
  /** The connection breaks before the reply's end. It is billed all the same. */
  cut?: boolean;
  /** The reply does not say what it used. */
  silent?: boolean;
  /** The model declines, in these words: Chat Completions has a field for them, and Messages a stop reason. */
  refusal?: string;
  /** The stop reason, in place of the usual one. */
  stop?: string;
}

const openai = (status, type, code, message) => ({
  status,
  body: { error: { message, type, param: null, code } },
});
const anthropic = (status, type, message) => ({ status, body: { type: "error", error: { type, message } } });

export const FAULTS = {
  rateLimit: openai(429, "requests", "rate_limit_exceeded", "Rate limit reached."),
  overloaded: anthropic(529, "overloaded_error", "Overloaded"),
  paymentRequired: anthropic(402, "billing_error", "Payment is required."),
  noQuota: openai(429, "insufficient_quota", "insufficient_quota", "You exceeded your current quota."),
  lowCredit: anthropic(400, "invalid_request_error", "Your credit balance is too low to access the API."),
  badKey: (key) =>
    openai(401, "invalid_request_error", "invalid_api_key", `Incorrect API key provided: ${key}`),
};

const PATHS = { "/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "messages" };
export const NO_TOKENS = {
  input: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cacheWriteHour: 0,
  output: 0,
  reasoning: 0,
};

const listOf = (value) => (Array.isArray(value) ? value : []);
const textOf = (value) =>
  Array.isArray(value) ? value.map((part) => part.text ?? "").join("") : (value ?? "");

const toolResultsOf = (body) =>
  listOf(body.messages ?? body.input).flatMap((item) => {
    if (item.role === "tool") return [textOf(item.content)];
    if (item.type?.endsWith("_call_output")) return [textOf(item.output)];
    return listOf(item.content).flatMap((part) =>
      part.type === "tool_result" ? [textOf(part.content)] : [],
    );
  });

function complete(seen: Seen, turn: Turn) {
  const { body, index } = seen;
  const toolCalls = (turn.toolCalls ?? []).map((call, n) => ({ id: `call_${index}_${n}`, ...call }));
  const reasoning = turn.reasoning ?? "";
  const text = turn.text ?? (toolCalls.length ? "" : "Done.");
  const wanted = {
    ...NO_TOKENS,
    input: Math.ceil(seen.text.length / 4),
    output: Math.ceil((text + reasoning + JSON.stringify(toolCalls)).length / 4),
    reasoning: Math.floor(reasoning.length / 4),
    ...turn.tokens,
  };
  const limit = body.max_completion_tokens ?? body.max_output_tokens ?? body.max_tokens ?? Infinity;
  const output = Math.min(wanted.output, limit) * (body.n ?? 1);
  const tokens = { ...wanted, output, reasoning: Math.min(wanted.reasoning, output) };
  return { ...turn, id: index, body, text, reasoning, toolCalls, tokens, truncated: wanted.output > limit };
}

/** A model provider on loopback that speaks all three APIs. With no `key` it takes any caller. */
export async function startProvider({
  key = null as string | null,
  script = ((): Turn => ({})) as (seen: Seen) => Turn | Promise<Turn>,
} = {}) {
  async function answer(request, response) {
    const json = (status, body, headers = {}) =>
      response
        .writeHead(status, { "content-type": "application/json", ...headers })
        .end(typeof body === "string" ? body : JSON.stringify(body));
    const { url, headers } = request;
    const text = await readText(request);
    const given = headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", "");
    if (provider.key !== null && given !== provider.key) return json(401, FAULTS.badKey(given).body);

    const path = url.split("?")[0];
    if (/(count|input)_tokens$/.test(path)) {
      const { status = 200, body = { input_tokens: provider.count(text) } } = provider.countFault ?? {};
      return json(status, body);
    }
    const api = PATHS[path];
    if (!api) return json(404, { error: { message: `There is no ${path}.` } });

    const body = JSON.parse(text);
    const toolNames = listOf(body.tools).map((tool) => tool.name ?? tool.function?.name ?? tool.type);
    const index = provider.requests.length;
    const seen = { index, api, url, headers, text, body, toolNames, toolResults: toolResultsOf(body) };
    provider.requests.push(seen);
    const turn = await provider.script(seen);
    if (turn.fault) return json(turn.fault.status, turn.fault.body ?? {}, turn.fault.headers);

    const reply = complete(seen, turn);
    provider.bills.push({ model: body.model, tokens: reply.tokens });
    for (const kind in reply.tokens) provider.served[kind] += reply.tokens[kind];
    const { whole, events } = REPLIES[api](reply);
    if (!body.stream) return turn.cut ? response.destroy() : json(200, whole);

    response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
    for (const event of events.slice(0, -2)) response.write(event);
    await turn.hold;
    if (turn.cut) return response.write(":\n\n", () => response.destroy());
    for (const event of events.slice(-2)) response.write(event);
    response.end();
  }

  const server = http.createServer((request, response) => {
    answer(request, response).catch((error) => {
      provider.errors.push(error);
      if (!response.headersSent) response.writeHead(400);
      response.end(JSON.stringify({ error: { message: `The script failed: ${error}` } }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const provider = {
    /** The base address, as an operator would list it. */
    url: `http://127.0.0.1:${server.address().port}/v1`,
    /** A test may change these four as it goes. */
    key,
    script,
    count: (request: string) => Math.ceil(request.length / 4),
    countFault: undefined as Turn["fault"],
    requests: [] as Seen[],
    /** One for each reply that it served, and their sum. */
    bills: [] as { model: string; tokens: Tokens }[],
    served: { ...NO_TOKENS },
    /** What the script threw. */
    errors: [] as unknown[],
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return provider;
}
