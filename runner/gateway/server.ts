import { createHash, timingSafeEqual } from "node:crypto";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { MB } from "@/lib/contracts/amounts";
import { Denial } from "./denial";
import { LIMITS } from "./limits";
import type { Parts } from "./parts";
import { readBody } from "./request";
import { routeCall, sendJson } from "./routes";

/** At the close, a call that is with the provider gets this long to tell what it cost. */
const LAST_CALLS_MS = 5000;
const RETRY = { "retry-after": "1" };

const digest = (text: string) => createHash("sha256").update(text).digest();

/** Answers the connections of one sandbox, within its limits. It listens on no port. */
export class Server {
  // A frozen agent is silent for any length of time.
  private readonly http = http.createServer({ keepAliveTimeout: 0, requestTimeout: 0 });
  private readonly sockets = new Set<Socket>();
  private readonly calls = new Set<Promise<void>>();
  private heldBytes = 0;
  private closed = false;

  constructor(
    private readonly parts: Parts,
    private readonly token: string,
  ) {
    this.http.on("request", (request, response) => {
      const call = this.serve(request, response).finally(() => this.calls.delete(call));
      this.calls.add(call);
    });
  }

  accept(socket: Socket): void {
    if (this.closed || this.sockets.size >= LIMITS.connections) return void socket.destroy();
    this.sockets.add(socket.on("close", () => this.sockets.delete(socket)));
    this.http.emit("connection", socket.setNoDelay());
    socket.resume();
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const socket of this.sockets) socket.destroy();
    const ended = new AbortController();
    const all = Promise.all(this.calls).then(() => ended.abort());
    if (this.calls.size > 0) await this.parts.clock.sleep(LAST_CALLS_MS, ended.signal);
    this.parts.upstream.close();
    await all;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const gone = new AbortController();
    const hangUp = () => gone.abort();
    const { socket } = request;
    socket.setMaxListeners(0).on("close", hangUp);
    let bytes = 0;
    const admit = (more: number) => {
      bytes += more;
      if ((this.heldBytes += more) <= LIMITS.heldBytes) return;
      throw new Denial(
        429,
        "too_many_calls",
        `The calls under way may have at most ${LIMITS.heldBytes / MB} MB in all.`,
      );
    };
    try {
      // Claude Code opens its connection with this.
      if (request.method === "HEAD") return void response.end();
      this.checkToken(request);
      if (this.calls.size >= LIMITS.calls) {
        throw new Denial(429, "too_many_calls", `At most ${LIMITS.calls} calls may be under way at once.`);
      }
      await routeCall(this.parts, {
        request,
        response,
        gone: gone.signal,
        body: () => readBody(request, admit),
      });
    } catch (error) {
      if (error instanceof Denial || !socket.destroyed) this.fail(response, error);
    } finally {
      socket.off("close", hangUp);
      this.heldBytes -= bytes;
    }
  }

  private checkToken({ headers }: IncomingMessage): void {
    const given = [headers["x-api-key"], headers.authorization?.replace(/^bearer +/i, "")];
    if (given.some((token) => timingSafeEqual(digest(String(token)), digest(this.token)))) return;
    throw new Denial(
      401,
      "invalid_api_key",
      "Send the run's token, which is in ASSAY_GATEWAY_TOKEN, as the API key.",
    );
  }

  private fail(response: ServerResponse, error: unknown): void {
    const { keys, budget } = this.parts;
    const denial = error instanceof Denial ? error : new Denial(500, "gateway_error", "The gateway failed.");
    const cause = error instanceof Denial ? "" : ` ${keys.hideInError(String(error))}`;
    if (denial.status !== 426) this.parts.noteOnce(`A call was refused: ${denial.message}${cause}`);
    if (response.writableEnded) return;
    if (response.headersSent) return void response.destroy();
    sendJson(response, denial.status, denial.body, denial.status === 429 ? RETRY : {});
    if (denial.code === "budget_exhausted") budget.exhaust();
  }
}
