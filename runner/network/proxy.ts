import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { formatBytes } from "@/lib/contracts/amounts";
import type { Door } from "../sandboxes/sandbox";
import { causeOf, dial, Forbidden } from "./dial";
import { type Resolve, systemResolve, takingTurns } from "./lookup";
import { relay } from "./relay";
import {
  hostAndPort,
  type NetworkPolicy,
  type NetworkSettings,
  type HostAndPort,
  destinationOf,
  Rules,
} from "./rules";
import { checkingServerName } from "./server-name";
import { PROXY_PORT, proxyVariables } from "./variables";

const MAX_LOGGED_PATH = 300;
const PATIENCE_MS = 120_000;
/** Bounds what a client can have waiting, by sending requests ahead of their answers. */
const MAX_REQUESTS_A_CONNECTION = 100;
const USAGE =
  "This is the run's proxy. It takes CONNECT host:port, or a request for a whole http:// address.\n";

export interface ConnectionOutcome extends HostAndPort {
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
  onOutcome?: (outcome: ConnectionOutcome) => void;
  resolve?: Resolve;
  /** How long a site may neither answer nor read, once a client has sent all that it can. */
  patienceMs?: number;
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
  patienceMs = PATIENCE_MS,
}: ProxyOptions): Proxy {
  const rules = new Rules(policy, settings);
  const lookUp = takingTurns(resolve);
  const open = new Map<Socket, () => void>();
  let closed = false;

  function explain(place: HostAndPort, error: unknown): { status: number; text: string } {
    const refused = error instanceof Forbidden;
    const text = refused
      ? `Refused ${hostAndPort(place)}, as ${error.message}.`
      : `Could not reach ${hostAndPort(place)}: ${causeOf(error)}.`;
    if (!closed) note(text);
    onOutcome?.({ ...place, outcome: refused ? "refused" : "unreachable", reason: text });
    return { status: refused ? 403 : 502, text: `${text}\n` };
  }

  /** The connection is logged once more when it ends, with what it carried. */
  async function reach(place: HostAndPort, client: Duplex, what: string): Promise<Socket> {
    const far = await dial(place, rules, lookUp);
    if (closed || client.destroyed) return far.destroy();
    note(what);
    const end = () => {
      if (!open.delete(far)) return;
      note(
        `Closed ${hostAndPort(place)}: sent ${formatBytes(far.bytesWritten)}, received ${formatBytes(far.bytesRead)}.`,
      );
    };
    open.set(far, end);
    // A client that has gone looks like one that has only finished sending, and would keep its place for good.
    far.setTimeout(patienceMs).on("timeout", () => {
      const waitsForSite = far.writableEnded || far.writableLength > 0;
      if (waitsForSite && !client.writableNeedDrain) [far, client].forEach((side) => side.destroy());
      else far.setTimeout(patienceMs);
    });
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
    const place = destinationOf(target);
    try {
      const far = await reach(place, client, `CONNECT ${hostAndPort(place)}`);
      onOutcome?.({ ...place, outcome: "connected" });
      const gate = checkingServerName((name) => {
        const named = URL.parse(`http://${name}:${place.port}`);
        const why = named ? rules.whyNot(destinationOf(named)) : "it is no host's name";
        const refusal =
          why === null ? null : new Forbidden(`its TLS greeting asks for another host, and ${why}`);
        if (refusal) explain(place, refusal);
        return refusal;
      });
      const hangUp = (error: Error | null) => void (error && [far, client].forEach((side) => side.destroy()));
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      if (head.length > 0) client.unshift(head);
      client.on("end", () => far.setTimeout(patienceMs));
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
    const place = destinationOf(target);
    try {
      // One that was sent ahead of its turn has no socket yet, and would not be told if the client left.
      if (!response.socket) await once(response, "socket");
      // A query often holds a token, and is left out of the log.
      const what = `${request.method} ${target.origin}${target.pathname.slice(0, MAX_LOGGED_PATH)}`;
      const far = await reach(place, request.socket, what);
      const status = await relay({ request, response, target, far });
      onOutcome?.({ ...place, outcome: "connected", status });
    } catch (error) {
      if (response.headersSent || response.destroyed) return void response.destroy();
      const { status, text } = explain(place, error);
      response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(text);
    }
  }

  // An idle client is never timed out, as it may be paused.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (...pair) => void forward(...pair));
  server.maxRequestsPerSocket = MAX_REQUESTS_A_CONNECTION;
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
