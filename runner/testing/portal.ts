import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { helloSchema, RUNNER_HEADER, runnerEventSchema, runnerPaths } from "@/lib/contracts/protocol";
import {
  BODY_DIGEST_HEADER,
  newMessageId,
  newSigningSecret,
  requestPayload,
  sha256,
  sign,
  verify,
} from "@/lib/formats/signature";

/** The portal's side of the protocol, and no more. It checks every signature and records all that it takes. */
export class TestPortal {
  id = crypto.randomUUID();
  secret = newSigningSecret();
  url = "";
  hellos = [];
  /** Those applied: one for each id. */
  events = [];
  /** Every request that came, with the status it got. */
  calls = [];
  /** Breaches of the protocol by the runner. */
  faults = [];
  /** Archives by `attempt/kind`. */
  bundles = new Map();
  /** What came with the last upload, by `attempt/kind`. */
  labels = new Map();
  /** The lab's, for any attempt that asks. */
  secrets = {};
  /** May answer a call in the portal's place: with a status, `{ status, headers }`, "drop" or "drop-reply". */
  intercept = (call) => void call;
  now = () => new Date();

  #seen = new Set();
  #server = createServer((request, response) => {
    this.#serve(request, response).catch(() => response.destroy());
  });

  static async start() {
    const portal = new TestPortal();
    await portal.listen();
    return portal;
  }

  async listen() {
    await once(this.#server.listen(this.url ? Number(new URL(this.url).port) : 0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  async close() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  message(type, data, { id = newMessageId(), at = this.now(), secret = this.secret } = {}) {
    const body = JSON.stringify({ type, timestamp: at.toISOString(), data });
    return { body, headers: sign([secret], id, at, body) };
  }

  async post({ body, headers }) {
    const response = await fetch(this.hellos.at(-1).url, { method: "POST", body, headers });
    await response.arrayBuffer();
    return response.status;
  }

  async #serve(request, response) {
    const body = await buffer(request);
    const { pathname, searchParams } = new URL(request.url, this.url);
    const call = { method: request.method, path: pathname, id: request.headers["webhook-id"], status: null };
    try {
      this.#authenticate(request, body, call);
    } catch (error) {
      this.faults.push(`${request.method} ${request.url}: ${error.message}`);
      return response.writeHead(401).end();
    }
    this.calls.push(call);

    const instead = await this.intercept(call);
    if (instead === "drop") return response.destroy();
    if (instead && instead !== "drop-reply") {
      call.status = instead.status ?? instead;
      return response.writeHead(call.status, instead.headers).end();
    }
    const reply = this.#apply(call, body, searchParams);
    if (instead === "drop-reply") return response.destroy();
    call.status = reply ? 200 : 404;
    response.writeHead(call.status).end(reply);
  }

  #authenticate(request, body, call) {
    const header = (name) => request.headers[name];
    if (header(RUNNER_HEADER) !== this.id) throw new Error("it does not name the runner");
    if (call.path === runnerPaths.events) {
      call.event = runnerEventSchema.parse(JSON.parse(verify([this.secret], header, this.now(), body).text));
      return;
    }
    if (header(BODY_DIGEST_HEADER) !== sha256(body)) throw new Error("its digest is wrong");
    verify([this.secret], header, this.now(), requestPayload(request.method, request.url, sha256(body)));
    if (this.calls.some(({ id }) => id === call.id)) throw new Error("its id was used before");
  }

  #apply(call, body, query) {
    if (call.event) {
      const repeated = this.#seen.has(call.id);
      this.#seen.add(call.id);
      if (!repeated) this.events.push(call.event);
      return JSON.stringify({ outcome: repeated ? "duplicate" : "applied" });
    }
    if (call.path === runnerPaths.hello) {
      this.hellos.push(helloSchema.parse(JSON.parse(body)));
      return "{}";
    }
    const [attempt, kind] = call.path.split("/").slice(-2);
    if (kind === "secrets") return JSON.stringify({ secrets: this.secrets });
    if (kind === "findings") {
      const found = this.events.flatMap(({ data }) => data.finding ?? []);
      return JSON.stringify({
        findings: found.filter((one) => one.kind === JSON.parse(body).kind),
        next: null,
      });
    }
    if (call.method === "GET") return this.bundles.get(`${attempt}/${kind}`);
    if (call.method === "POST") return JSON.stringify({ known: false });
    this.bundles.set(`${attempt}/${kind}`, body);
    this.labels.set(`${attempt}/${kind}`, Object.fromEntries(query));
    return "{}";
  }
}
