import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import next from "next";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";
import type { PortalSettings } from "@/lib/env";
import type { Context } from "@/lib/services/context";
import type { Closers } from "./closers";
import { openFront } from "./front";
import { withContentPolicy } from "./front/headers";
import { logConsole, type PortalLog } from "./log";
import { whileDatabaseAnswers } from "./outage-page";
import { cachingReplies } from "./replies";
import { ownPath } from "./root";

const TIMEOUTS = {
  /** A workspace can be gigabytes; Node's own limit is five minutes. */
  requestTimeout: 60 * 60 * 1000,
  /** Longer than proxies keep an idle connection, or one would now and then send on it as it closes. */
  keepAliveTimeout: 75 * 1000,
};

/**
 * Takes the port first, so that a clash is reported before the slow steps. Until `serveApp` is done, every
 * request but a probe gets 503.
 */
export async function listen(settings: PortalSettings, log: PortalLog, dev: boolean, closers: Closers) {
  const { host, port: wantedPort, front: times } = settings;
  const front = await openFront(settings, log, dev);
  const server = createServer(TIMEOUTS, front.handle);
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
    front.turnAway();
    const closed = once(server.close(), "close");
    const requests = await front.finish(times.shutdownSec);
    if (requests > 0) log.warn({ requests }, "Requests were cut off, as ASSAY_SHUTDOWN_SEC had passed");
    server.closeAllConnections();
    await closed;
  }
  closers.add(stop);

  async function startApp(): Promise<RequestListener> {
    const app = next({ dev, dir: ownPath(), hostname: host, port, httpServer: server });
    await app.prepare();
    if (!dev) logConsole(log, closers);
    closers.add(() => app.close());
    // Requests end before the stores that they use are closed.
    closers.add(stop);
    const handle = app.getRequestHandler();
    return withContentPolicy((request, response) => void handle(request, response), dev);
  }

  return {
    port,
    async serveApp(ctx: Context): Promise<void> {
      const pages = whileDatabaseAnswers(ctx, await startApp());
      const cacheBytes = dev ? 0 : settings.pageCacheMb * 2 ** 20;
      front.serve(ctx, cacheBytes === 0 ? pages : cachingReplies(ctx, pages, cacheBytes));
    },
    /** The first step of a shutdown: a balancer gets time to notice, and to send its requests elsewhere. */
    drain: async (): Promise<void> => {
      log.info("The portal is stopping");
      front.turnAway();
      await sleep(times.drainSec * 1000);
    },
  };
}
