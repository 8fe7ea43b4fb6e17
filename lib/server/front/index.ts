import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import type { RequestListener, ServerResponse } from "node:http";
import { CLIENT_HEADER } from "@/lib/contracts/address";
import type { PortalSettings } from "@/lib/env";
import type { Context } from "@/lib/services/context";
import { currentRequest, type PortalLog } from "../log";
import { isHit } from "../replies";
import { admission, type HttpExchange } from "./admit";
import { clientFinder } from "./clients";
import { commonHeaders } from "./headers";
import { probeAnswers, HEALTH_ROUTES, type PortalState, refuseUnavailable } from "./probes";
import { ASSETS, routeFinder } from "./routes";

/** As nginx has it. */
const CLIENT_LEFT = 499;

const idOf = (given: unknown) =>
  typeof given === "string" && /^[\w.=-]{8,128}$/.test(given) ? given : randomUUID();

/** All that happens to a request before the app or its cache sees it, and the record that is kept of it after. */
export async function openFront(settings: PortalSettings, log: PortalLog, dev: boolean) {
  const { trustedProxies, requestsPerMinute, metricsToken } = settings.front;
  const standing: PortalState = { phase: "starting", ctx: null };
  const open = new Set<ServerResponse>();
  const events = new EventEmitter();
  const sources = { standing, log, dataDir: settings.dataDir, openRequests: () => open.size };
  const metrics = metricsToken ? (await import("./metrics")).createMetrics(sources) : null;
  const answerProbe = probeAnswers(standing, metrics, metricsToken);
  const admit = admission(requestsPerMinute, dev);
  const clientOf = clientFinder(trustedProxies, log);
  const routeOf = routeFinder();
  const headers = commonHeaders(settings.publicUrl);
  // A page that is refreshing itself waits out a dropped connection, but would be replaced by any reply.
  let app: RequestListener = (request, response) =>
    request.headers.rsc ? void response.destroy() : refuseUnavailable(response, "Assay is starting.");

  function record(exchange: HttpExchange, requestId: string, ms: number): void {
    const { request, response, path, route, client } = exchange;
    const status = response.writableEnded ? response.statusCode : CLIENT_LEFT;
    metrics?.count(exchange, status, ms / 1000);
    log[route === ASSETS || HEALTH_ROUTES.has(path) ? "debug" : "info"](
      {
        ...{ requestId, client: client.address, method: request.method, path, route: route.name },
        ...{ status, ms: Math.round(ms), cached: isHit(response) },
      },
      "A request was answered",
    );
  }

  function answer(exchange: HttpExchange): void {
    const { request, response, path, client } = exchange;
    if (HEALTH_ROUTES.has(path) && exchange.route.methods?.includes(request.method ?? "")) {
      answerProbe(exchange).catch((err: unknown) => {
        log.error({ err, path }, "A probe failed");
        response.destroy();
      });
    } else if (admit(exchange)) {
      // Whatever the client sent under this name is dropped.
      request.headers[CLIENT_HEADER] = client.subject ?? "";
      app(request, response);
    }
  }

  const handle: RequestListener = (request, response) => {
    const began = performance.now();
    const path = request.url?.split("?")[0] ?? "";
    const route = HEALTH_ROUTES.get(path) ?? routeOf(path);
    const exchange = { request, response, path, route, client: clientOf(request) };
    const requestId = idOf(request.headers["x-request-id"]);
    response.setHeaders(headers).setHeader("x-request-id", requestId);
    // The client's next request then finds another portal.
    if (standing.phase === "stopping") response.shouldKeepAlive = false;
    open.add(response);
    // Next and its compression come close to the number at which Node suspects a leak.
    response.setMaxListeners(20).once("close", () => {
      record(exchange, requestId, performance.now() - began);
      open.delete(response);
      if (open.size === 0) events.emit("idle");
    });
    currentRequest.run({ requestId }, answer, exchange);
  };

  return {
    handle,
    serve(ctx: Context, listener: RequestListener): void {
      standing.ctx = ctx;
      standing.phase = "serving";
      app = listener;
    },
    /** It goes on answering, but says that it is not ready. */
    turnAway: () => void (standing.phase = "stopping"),
    /** Gives the number of requests that are still open when the time is up. */
    async finish(withinSec: number): Promise<number> {
      if (open.size > 0)
        await once(events, "idle", { signal: AbortSignal.timeout(withinSec * 1000) }).catch(() => undefined);
      return open.size;
    },
  };
}
