import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as send,
  type ServerResponse,
  STATUS_CODES,
} from "node:http";
import type { Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { formatBytes } from "@/lib/contracts/amounts";
import type { Door } from "../sandboxes/sandbox";
import { causeOf, dial, Forbidden, type Resolve, systemResolve } from "./dial";
import { type NetworkPolicy, type NetworkSettings, type Place, placeOf, Rules, show } from "./rules";
import { checkingServerName } from "./server-name";
import { PROXY_PORT, proxyVariables } from "./variables";

const MAX_LOGGED_PATH = 300;
const USAGE =
  "This is the run's proxy. It takes CONNECT host:port, or a request for a whole http:// address.\n";
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;

export interface Outcome extends Place {
  outcome: "connected" | "refused" | "unreachable";
  /** The far side's answer, which shows only in plain HTTP. */
  status?: number;
  reason?: string;
}

export interface ProxyOptions {
  policy: NetworkPolicy;
  settings: NetworkSettings;
  /** Given a line for the run's log. */
  note: (line: string) => void;
  /** Told what became of each request. */
  onOutcome?: (outcome: Outcome) => void;
  resolve?: Resolve;
}

export interface Proxy {
  door: Door;
  variables: Record<string, string>;
  close(): void;
}

/** A job's only way out: an HTTP proxy that keeps to its track's rules, and logs each connection. */
export function openProxy({
  policy,
  settings,
  note,
  onOutcome,
  resolve = systemResolve,
}: ProxyOptions): Proxy {
  const rules = new Rules(policy, settings);
  const open = new Map<Socket, () => void>();
  let closed = false;

  function explain(place: Place, error: unknown): { status: number; text: string } {
    const refused = error instanceof Forbidden;
    const text = refused
      ? `Refused ${show(place)}, as ${error.message}.`
      : `Could not reach ${show(place)}: ${causeOf(error)}.`;
    if (!closed) note(text);
    onOutcome?.({ ...place, outcome: refused ? "refused" : "unreachable", reason: text });
    return { status: refused ? 403 : 502, text: `${text}\n` };
  }

  /** The connection is logged once more when it ends, with what it carried. */
  async function reach(place: Place, client: Duplex, what: string): Promise<Socket> {
    const far = await dial(place, rules, resolve);
    if (closed || client.destroyed) return far.destroy();
    note(what);
    const end = () => {
      if (!open.delete(far)) return;
      note(
        `Closed ${show(place)}: sent ${formatBytes(far.bytesWritten)}, received ${formatBytes(far.bytesRead)}.`,
      );
    };
    open.set(far, end);
    return far.on("close", end);
  }

  async function tunnel({ url = "" }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const answer = (status: number, text: string) =>
      client
        .end(
          `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\ncontent-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`,
        )
        .resume();
    client.on("error", () => undefined);
    const target = /^[^/@?#\\]+:[1-9]\d*$/.test(url) && URL.parse(`http://${url}`);
    if (!target) return void answer(400, USAGE);
    const place = placeOf(target);
    try {
      const far = await reach(place, client, `CONNECT ${show(place)}`);
      onOutcome?.({ ...place, outcome: "connected" });
      const gate = checkingServerName((name) => {
        const named = URL.parse(`http://${name}:${place.port}`);
        const why = named ? rules.whyNot(placeOf(named)) : "it is no host's name";
        const refusal =
          why === null ? null : new Forbidden(`its TLS greeting asks for another host, and ${why}`);
        if (refusal) explain(place, refusal);
        return refusal;
      });
      const hangUp = (error: Error | null) => void (error && [far, client].forEach((side) => side.destroy()));
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      if (head.length > 0) client.unshift(head);
      pipeline(client, gate, far, hangUp);
      pipeline(far, client, hangUp);
    } catch (error) {
      const { status, text } = explain(place, error);
      answer(status, text);
    }
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = URL.parse(request.url ?? "");
    if (target?.protocol !== "http:") return void response.writeHead(400).end(USAGE);
    const place = placeOf(target);
    const fail = (error: unknown) => {
      if (response.headersSent || response.destroyed) return void response.destroy();
      const { status, text } = explain(place, error);
      response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(text);
    };
    try {
      // A query often holds a token, and is left out of the log.
      const what = `${request.method} ${target.origin}${target.pathname.slice(0, MAX_LOGGED_PATH)}`;
      const far = await reach(place, request.socket, what);
      response.on("close", () => far.destroy());
      const onward = send({
        createConnection: () => far,
        method: request.method,
        path: target.pathname + target.search,
        headers: { ...endToEnd(request.headers), host: target.host },
      });
      onward.on("error", fail).on("response", (reply) => {
        const status = Math.max(200, reply.statusCode ?? 0);
        onOutcome?.({ ...place, outcome: "connected", status });
        const headers = endToEnd(reply.headers);
        delete headers["transfer-encoding"];
        pipeline(reply, response.writeHead(status, headers), () => undefined);
      });
      request.pipe(onward);
    } catch (error) {
      fail(error);
    }
  }

  const server = createServer({ requestTimeout: 0 }, (...pair) => void forward(...pair));
  server.on("connect", (...given) => void tunnel(...given));
  return {
    door: { port: PROXY_PORT, accept: (socket) => void server.emit("connection", socket) },
    variables: proxyVariables(settings.mirrors),
    close() {
      closed = true;
      for (const [far, end] of open) {
        end();
        far.destroy();
      }
    },
  };
}

const endToEnd = (headers: IncomingHttpHeaders) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
