import type { IncomingMessage, ServerResponse } from "node:http";
import { LRUCache } from "lru-cache";
import { RUNNER_HEADER } from "@/lib/contracts/protocol";
import { isHit } from "../replies";
import type { Client } from "./clients";
import { refuse } from "./headers";
import { ASSETS, type ServedRoute } from "./routes";
import { Throttle } from "./throttle";

const MOST_RUNNERS = 10_000;

export interface HttpExchange {
  request: IncomingMessage;
  response: ServerResponse;
  path: string;
  route: ServedRoute;
  client: Client;
}

/** Next answers a path that it cannot decode with a 500. */
function hasReadablePath({ response, path }: HttpExchange): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    refuse(response, "invalid", "The address holds a % that does not encode a character.");
    return false;
  }
}

/** Next's own 405 is empty, and it would take a body of any size for a page. */
function hasRightMethod({ request: { method = "" }, response, path, route }: HttpExchange): boolean {
  const methods = route.methods ?? ["GET", "HEAD"];
  // Next redirects a doubled slash, as from a base address that ends in one, whatever the method.
  if (methods.includes(method) || path.includes("//")) return true;
  if (!route.methods) {
    refuse(response, "not-found", "There is nothing at this address. The API is under /api/v1.");
    return false;
  }
  const allow = methods.join(", ");
  refuse(response, "wrong-method", `${route.name} does not take ${method}. It takes ${allow}.`, { allow });
  return false;
}

function rateCheck(perMinute: number): (exchange: HttpExchange) => boolean {
  const throttle = new Throttle(perMinute);
  /** Runners that have been answered, with their addresses. A neighbour's failures must not cost them their leases. */
  const known = new LRUCache<string, true>({ max: MOST_RUNNERS });

  function hasAllowance(account: string, response: ServerResponse): boolean {
    const waitSec = throttle.waitSec(account);
    if (waitSec === 0) return true;
    const detail = `The limit is ${perMinute} requests a minute from one address. Try again in ${waitSec} s.`;
    refuse(response, "rate-limited", detail, { "retry-after": String(waitSec) });
    return false;
  }

  /** A whole cluster may share one address, so only what a runner failed to sign counts. */
  function admitsRunner(subject: string, { request, response }: HttpExchange): boolean {
    const account = `runner ${subject}`;
    const runner = `${subject} ${String(request.headers[RUNNER_HEADER]).slice(0, 64)}`;
    if (!known.get(runner) && !hasAllowance(account, response)) return false;
    response.once("close", () => {
      if (response.statusCode === 401) throttle.charge(account, 1);
      // Next answers OPTIONS with no signature, and a reply that was never sent has the status 200.
      else if (request.method === "POST" && response.writableEnded && response.statusCode < 300)
        known.set(runner, true);
    });
    return true;
  }

  return (exchange) => {
    const { response, route } = exchange;
    const { subject } = exchange.client;
    if (subject === null || route === ASSETS) return true;
    if (route.name.startsWith("/api/v1/runner/")) return admitsRunner(subject, exchange);
    if (!hasAllowance(subject, response)) return false;
    throttle.charge(subject, 1);
    response.once("close", () => isHit(response) && throttle.charge(subject, -1));
    return true;
  };
}

/** Gives false once it has answered the request with a refusal. */
export function admission(requestsPerMinute: number, dev: boolean): (exchange: HttpExchange) => boolean {
  const isWithinRate = requestsPerMinute > 0 ? rateCheck(requestsPerMinute) : () => true;
  return (exchange) =>
    isWithinRate(exchange) &&
    hasReadablePath(exchange) &&
    // There, routes come and go, and Next has some of its own.
    (dev || hasRightMethod(exchange));
}
