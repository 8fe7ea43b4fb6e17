import http from "node:http";
import { buffer } from "node:stream/consumers";
import { listenOnLoopback } from "@/lib/services/testing/http";

const half = (bytes) => bytes.subarray(0, bytes.length >> 1);

function parse(bytes) {
  try {
    return JSON.parse(bytes);
  } catch {
    return undefined;
  }
}

/** What a request is, in the protocol's words. */
function describe({ method, url, headers }, body) {
  const { pathname, searchParams } = new URL(url, "http://relay");
  const json = parse(body);
  const [, attempt, part] = /\/attempts\/([^/]+)\/(\w+)$/.exec(pathname) ?? [];
  return {
    event: json?.type ?? (part ? `${method} ${part}` : pathname.split("/").at(-1)),
    id: headers["webhook-id"],
    attempt: attempt ?? json?.data?.attempt,
    data: json?.data ?? json ?? Object.fromEntries(searchParams),
  };
}

/** Null if no whole reply came. */
function forward(url, { method, headers }, body, { torn, signal }) {
  return new Promise((resolve) => {
    const own = { ...headers, connection: "close" };
    const request = http.request(url, { method, headers: own, agent: false, signal });
    request.on("error", () => resolve(null));
    request.on("response", (reply) =>
      buffer(reply).then(
        (bytes) => resolve({ status: reply.statusCode, headers: reply.headers, bytes, json: parse(bytes) }),
        () => resolve(null),
      ),
    );
    if (torn) request.write(half(body), () => request.destroy());
    else request.end(body);
  });
}

/** All that passes between the portal and one runner, in either direction, and all that can go wrong with it. */
export class Link {
  /** The faults that are in force. */
  faults = new Set();
  #swallowed = new Set();
  #late = new Map();
  #busy = new Set();

  /** `reach(event, moment)` gives the fault that strikes there, if any. `record` is given each exchange. */
  constructor({ reach, record }) {
    Object.assign(this, { reach, record });
  }

  /** Gives the address that stands for the program's own. */
  listenFor(program) {
    return listenOnLoopback((request, response) => void this.#relay(program, request, response));
  }

  mend(fault) {
    this.faults.delete(fault);
    this.#late.get(fault)?.();
    this.#late.delete(fault);
    if (this.#has("black hole")) return;
    // Their senders would time out, but by real time.
    for (const response of this.#swallowed) response.destroy();
    this.#swallowed.clear();
  }

  /** Resolves when the requests that are now with their receivers have been answered. */
  settled() {
    return Promise.all(this.#busy);
  }

  #has = (kind) => [...this.faults].some((fault) => fault.kind === kind);

  /** Whether an outage has taken the connection. */
  #loses(response) {
    if (this.#has("cut")) response.destroy();
    else if (this.#has("black hole")) this.#swallowed.add(response);
    else return false;
    return true;
  }

  async #relay(program, request, response) {
    const body = await buffer(request).catch(() => null);
    if (!body || this.#loses(response)) return;
    const exchange = describe(request, body);
    const isPoll = exchange.event === "poll";
    const reach = (moment) => this.reach(exchange.event, moment);
    const send = (options = {}) => {
      if (!program.url) return null;
      const settle = this.record(exchange);
      const sending = forward(new URL(request.url, program.url), request, body, options).then((reply) => {
        this.#busy.delete(sending);
        settle(reply);
        return reply;
      });
      if (!isPoll) this.#busy.add(sending);
      return sending;
    };

    if (!program.up) return response.destroy();
    const before = isPoll ? null : reach("sent");
    if (before?.kind === "late") this.#late.set(before, send);
    if (before?.kind === "torn") await send({ torn: true });
    if (before) return this.#loses(response) || response.destroy();

    const hungUp = new AbortController();
    if (isPoll) response.on("close", () => hungUp.abort());
    const sending = send({ signal: hungUp.signal });
    if (!isPoll) reach("handling");
    const reply = await sending;
    if (!reply) return this.#loses(response) || response.destroy();

    // A runner that polls gets its message in the reply.
    if (isPoll && reply.json?.messages?.length > 0) exchange.event = "run.requested";
    const after = reach("applied");
    if (this.#loses(response)) return;
    if (after?.kind === "torn")
      return response.writeHead(reply.status).write(half(reply.bytes), () => response.destroy());
    if (after || this.#has("deaf")) return response.destroy();
    response.writeHead(reply.status, { "content-type": reply.headers["content-type"] ?? "text/plain" });
    response.end(reply.bytes, () => reach("answered"));
  }
}
