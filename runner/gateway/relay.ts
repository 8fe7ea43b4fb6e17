import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import type { Reader } from "./apis/dialect";
import { errorIn } from "./faults";
import { type Json, parseObject } from "./json";
import type { ProviderKeys } from "./keys";
import { LIMITS } from "./limits";
import { headersForAgent, readReply } from "./upstream";

/** The provider did no work, and the agent has seen nothing. */
export interface Refused {
  kind: "refused";
  status: number;
  headers: IncomingHttpHeaders;
  error: Json;
  text: string;
}

export type RelayOutcome =
  | Refused
  /** The provider never had the call. */
  | { kind: "unreachable"; code: string }
  /** The provider had it, and nothing came of it that the agent has seen. */
  | { kind: "lost" }
  /** The end of the reply is kept back, so that an agent that has it finds the call charged. */
  | { kind: "served"; complete: boolean; finish(): void };

export interface Relay {
  reader: Reader;
  keys: ProviderKeys;
  agent: ServerResponse;
  /** The gateway asked for the count of tokens, and the agent does not expect it. */
  hideUsage: boolean;
  /** The provider has begun to answer. */
  onAnswer(): void;
}

/** The longest that a stream's opening is kept back. */
const OPENING_MS = 10_000;

export function writeHead(
  agent: ServerResponse,
  status: number,
  headers: IncomingHttpHeaders,
  keys: ProviderKeys,
) {
  const passed = Object.entries(headersForAgent(headers)).map(
    ([name, value]) => [name, keys.hideInError(value)] as const,
  );
  return agent.writeHead(status, Object.fromEntries(passed));
}

export function refusal({ statusCode = 502, headers }: IncomingMessage, text: string): Refused {
  const body = parseObject(text);
  return { kind: "refused", status: statusCode, headers, error: errorIn(body) ?? body, text };
}

export const isServed = ({ statusCode = 0 }: IncomingMessage) => statusCode >= 200 && statusCode < 300;

export async function readWholeReply(
  reply: IncomingMessage,
  reader: Reader,
  pass: (text: string, failed: boolean) => void,
): Promise<RelayOutcome> {
  const text = await readReply(reply);
  if (!isServed(reply)) return refusal(reply, text ?? "");
  if (text === null) return { kind: "lost" };
  const body = parseObject(text);
  reader.readWhole(body);
  const failed = errorIn(body) !== null;
  if (failed && !reader.tokens()) return refusal(reply, text);
  return { kind: "served", complete: true, finish: () => pass(text, failed) };
}

const relayWhole = (reply: IncomingMessage, { reader, keys, agent }: Relay) =>
  readWholeReply(reply, reader, (text, failed) => {
    writeHead(agent, 200, reply.headers, keys).end(failed ? keys.hideInError(text) : keys.hide(text));
  });

const format = ({ event, data }: EventSourceMessage) =>
  `${event ? `event: ${event}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;

/** It reads to the end even if the agent hangs up or is frozen, since only the end tells what the call cost. */
async function relayStream(reply: IncomingMessage, relay: Relay): Promise<RelayOutcome> {
  const { reader, keys, agent } = relay;
  const began = performance.now();
  let [unsent, letters] = ["", 0];
  let [worked, shown, last] = [false, false, false];
  let error: Json | null = null;

  const parser = createParser({
    onComment: () => void (unsent += ":\n\n"),
    onEvent(event) {
      if (last) return;
      const data = parseObject(event.data);
      const kind = event.data.trim() === "[DONE]" ? "last" : reader.readEvent(data);
      const failure = errorIn(data);
      error ??= failure;
      last = kind === "last";
      worked ||= !error && kind !== "opening";
      if (kind === "usage" && relay.hideUsage && !failure) return;
      unsent += failure ? keys.hideInError(format(event)) : keys.hide(format(event));
    },
  });

  function show() {
    if (shown) return;
    shown = true;
    relay.onAnswer();
    writeHead(agent, 200, reply.headers, keys);
  }

  function outcome(whole: boolean): RelayOutcome {
    const counted = last && reader.tokens() !== null;
    if (!shown && !worked && !counted) {
      return error ? { ...refusal(reply, unsent), error } : { kind: "lost" };
    }
    const finish = () => {
      show();
      // A break is passed on as a break, or the agent would take half a reply for a whole one.
      if (whole) agent.end(unsent);
      else agent.write(unsent, () => agent.destroy());
    };
    return {
      kind: "served",
      complete: last || (whole && !error && reader.result().stopReason !== null),
      finish,
    };
  }

  let ended = true;
  try {
    // Left open at the last event, so that the connection can be used again.
    for await (const text of reply
      .setEncoding("utf8")
      .iterator({ destroyOnReturn: false }) as AsyncIterable<string>) {
      if ((letters += text.length) > LIMITS.replyBytes) throw new Error("The reply is too long.");
      parser.feed(text);
      if (last) break;
      if (worked || (!error && performance.now() - began > OPENING_MS)) show();
      if (!shown || !unsent) continue;
      agent.write(unsent);
      unsent = "";
    }
    parser.feed("\n\n");
    reply.on("error", () => undefined).resume();
  } catch {
    ended = false;
    reply.destroy();
  }
  return outcome(ended);
}

export const relayReply = (reply: IncomingMessage, relay: Relay): Promise<RelayOutcome> =>
  isServed(reply) && reply.headers["content-type"]?.startsWith("text/event-stream")
    ? relayStream(reply, relay)
    : relayWhole(reply, relay);
