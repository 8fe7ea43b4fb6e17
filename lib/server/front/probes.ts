import { createHash, timingSafeEqual } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { Context } from "@/lib/services/context";
import { databaseAnswers } from "@/lib/services/upkeep/figures";
import type { HttpExchange } from "./admit";
import { refuse, sendText } from "./headers";
import type { ServerMetrics } from "./metrics";
import type { ServedRoute } from "./routes";

/** What a portal knows of itself. It changes as the portal starts and stops. */
export interface PortalState {
  phase: "starting" | "serving" | "stopping";
  /** Null until the stores are open. */
  ctx: Context | null;
}

export const HEALTH_ROUTES = new Map<string, ServedRoute>(
  ["/healthz", "/readyz", "/metrics"].map((name) => [name, { name, methods: ["GET", "HEAD"] }]),
);

export const refuseUnavailable = (response: ServerResponse, detail: string) =>
  refuse(response, "unavailable", detail, { "retry-after": "2" });

/** Whoever asks meanwhile shares the answer, so that probes cannot pile up on a database that hangs. */
function oneAtATime<Result>(ask: () => Promise<Result>): () => Promise<Result> {
  let asked: Promise<Result> | null = null;
  return () => (asked ??= ask().finally(() => (asked = null)));
}

const digest = (text: string) => createHash("sha256").update(text).digest();

export function probeAnswers(standing: PortalState, metrics: ServerMetrics | null, token: string | null) {
  const hasDatabase = oneAtATime(async () => standing.ctx !== null && databaseAnswers(standing.ctx));

  async function readiness(response: ServerResponse): Promise<void> {
    if (standing.phase !== "serving") refuseUnavailable(response, `Assay is ${standing.phase}.`);
    else if (await hasDatabase()) sendText(response, "ready\n");
    else refuseUnavailable(response, "The database does not answer.");
  }

  async function figures({ request, response }: HttpExchange): Promise<void> {
    if (!metrics || !token)
      return refuse(response, "not-found", "Metrics are off. ASSAY_METRICS_TOKEN turns them on.");
    const given = /^Bearer\s+(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(given), digest(token)))
      return sendText(response, await metrics.read(), metrics.contentType);
    refuse(response, "unauthenticated", "Send ASSAY_METRICS_TOKEN as `Authorization: Bearer TOKEN`.", {
      "www-authenticate": "Bearer",
    });
  }

  return async (exchange: HttpExchange): Promise<void> => {
    if (exchange.path === "/metrics") await figures(exchange);
    else if (exchange.path === "/readyz") await readiness(exchange.response);
    else sendText(exchange.response, "alive\n");
  };
}
