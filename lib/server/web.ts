import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import next from "next";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";
import { problemReply } from "@/lib/contracts/problem";
import type { Context } from "@/lib/services/context";
import type { Closers } from "./closers";
import { cachingReplies } from "./replies";
import { ownPath } from "./root";

/** A workspace can be gigabytes; Node's own limit is five minutes. */
const REQUEST_TIMEOUT_MS = 60 * 60 * 1000;
const SHUTDOWN_WAIT_MS = 3000;

const notYet: RequestListener = (_, response) =>
  void response.writeHead(503, { "retry-after": "2" }).end("Assay is starting.\n");

/** Next answers a path that it cannot decode with a 500. */
function refusingBadPaths(handler: RequestListener): RequestListener {
  return (request, response) => {
    try {
      decodeURIComponent(request.url?.split("?")[0] ?? "");
    } catch {
      const detail = "The address holds a % that does not encode a character.";
      const { status, headers, body } = problemReply("invalid", detail);
      return void response.writeHead(status, headers).end(body);
    }
    return handler(request, response);
  };
}

/**
 * Takes the port first, so that a clash is reported before the slow steps. Until `serveApp` is done, every
 * request gets 503.
 */
export async function listen(host: string, wantedPort: number, closers: Closers) {
  let handler = notYet;
  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (request, response) =>
    handler(request, response),
  );
  try {
    await once(server.listen(wantedPort, host), "listening");
  } catch (cause) {
    const inUse = hasCode(cause, "EADDRINUSE");
    const reason = inUse ? "another program is using that port. Set PORT to a free one" : messageOf(cause);
    throw new Refusal("conflict", `Cannot listen on ${host}:${wantedPort}: ${reason}.`, { cause });
  }
  const { port } = server.address() as AddressInfo;

  async function stop(): Promise<void> {
    if (!server.listening) return;
    const impatience = setTimeout(() => server.closeAllConnections(), SHUTDOWN_WAIT_MS);
    await once(server.close(), "close");
    clearTimeout(impatience);
  }
  closers.add(stop);

  return {
    port,
    async serveApp(ctx: Context, { dev, cacheBytes }: { dev: boolean; cacheBytes: number }): Promise<void> {
      const app = next({ dev, dir: ownPath(), hostname: host, port, httpServer: server });
      await app.prepare();
      closers.add(() => app.close());
      // Requests end before the stores that they use are closed.
      closers.add(stop);
      const handle = app.getRequestHandler();
      const pages: RequestListener = (request, response) => void handle(request, response);
      handler = refusingBadPaths(dev || cacheBytes === 0 ? pages : cachingReplies(ctx, pages, cacheBytes));
    },
  };
}
