import type { IncomingMessage, ServerResponse } from "node:http";
import { modelNameOf, type PricedModel, providerOf, toUsd } from "@/lib/contracts/models";
import { settlesWithin } from "../clock";
import { chatDialect } from "./apis/chat";
import { messagesDialect } from "./apis/messages";
import { responsesDialect } from "./apis/responses";
import { parseBody } from "./body";
import { Call } from "./call";
import { Denial } from "./denial";
import type { Parts } from "./parts";
import { findModel } from "./request";

export const STATUS_PATH = "/assay/status";
const DIALECTS = [chatDialect, responsesDialect, messagesDialect];
const FIRST_ALLOWANCE_MS = 2000;

export interface IncomingCall {
  request: IncomingMessage;
  response: ServerResponse;
  gone: AbortSignal;
  body(): Promise<Buffer>;
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** With the fields of both providers. */
const describe = ({ id, price }: PricedModel) => ({
  id: modelNameOf(id),
  object: "model",
  created: 0,
  owned_by: providerOf(id),
  type: "model",
  display_name: id,
  created_at: new Date(0).toISOString(),
  max_input_tokens: price.maxInputTokens,
  max_tokens: price.maxOutputTokens,
});

async function status({ options, budget }: Parts) {
  await settlesWithin(FIRST_ALLOWANCE_MS, budget.ready);
  const windows = options.grant.models.map(
    ({ id, price: { maxInputTokens, maxOutputTokens } }) =>
      [id, { maxInputTokens, maxOutputTokens }] as const,
  );
  return {
    secondsLeft: options.secondsLeft(),
    budgetUsd: options.capUsd,
    spentUsd: toUsd(budget.spentByRun),
    models: Object.fromEntries(windows),
  };
}

function read(parts: Parts, path: string): unknown {
  const { models } = parts.options.grant;
  if (path === STATUS_PATH) return status(parts);
  if (path.startsWith("/models/")) {
    return describe(findModel(models, path.slice("/models/".length).replace(/%2f/gi, "/")));
  }
  if (path !== "/models") return null;
  const data = models.map(describe);
  return { object: "list", data, has_more: false, first_id: data[0]?.id, last_id: data.at(-1)?.id };
}

export async function routeCall(parts: Parts, incoming: IncomingCall): Promise<void> {
  const { request, response, gone } = incoming;
  const [given = "", query] = (request.url ?? "").split("?");
  // Clients differ on whether the base address has the version in it.
  const path = given.replace(/^(\/v1)+/, "");
  // Codex takes this status as a sign to use HTTP.
  if (request.headers.upgrade === "websocket")
    throw new Denial(426, "no_websocket", "The gateway has no WebSockets.");

  const found = request.method === "GET" && (await read(parts, path));
  if (found) return sendJson(response, 200, found);

  const dialect = DIALECTS.find((one) => one.path === path || one.counter?.path === path);
  if (!dialect || request.method !== "POST") {
    const offered = DIALECTS.map((one) => `POST /v1${one.path}`).join(", ");
    throw new Denial(
      404,
      "unknown_path",
      `The gateway has no ${request.method} ${given.slice(0, 100)}. It has ${offered}.`,
    );
  }

  const body = parseBody(await incoming.body());
  const model = findModel(parts.options.grant.models, body.model);
  body.model = modelNameOf(model.id);
  const baseUrl = parts.options.upstreams.get(providerOf(model.id))!;
  const beta = new URLSearchParams(query).get("beta") === "true";
  const call = new Call(
    parts,
    dialect,
    { api: dialect.api, model, baseUrl, headers: request.headers, beta, gone },
    body,
    response,
  );
  await (path === dialect.path ? call.run() : call.count(path));
}
