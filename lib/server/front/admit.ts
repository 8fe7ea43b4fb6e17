import type { IncomingMessage, ServerResponse } from "node:http";
import { isHit } from "../replies";
import type { Client } from "./clients";
import { refuse } from "./headers";
import { ASSETS, type Route } from "./routes";
import { Throttle } from "./throttle";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  path: string;
  route: Route;
  client: Client;
}

/** Next answers a path that it cannot decode with a 500. */
function hasReadablePath({ response, path }: Exchange): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    refuse(response, "invalid", "The address holds a % that does not encode a character.");
    return false;
  }
}

/** Next's own 405 is empty, and it would take a body of any size for a page. */
function hasRightMethod({ request: { method = "" }, response, route }: Exchange): boolean {
  const methods = route.methods ?? ["GET", "HEAD"];
  if (methods.includes(method)) return true;
  if (!route.methods) {
    refuse(response, "not-found", "There is nothing at this address. The API is under /api/v1.");
    return false;
  }
  const allow = methods.join(", ");
  refuse(response, "wrong-method", `${route.name} does not take ${method}. It takes ${allow}.`, { allow });
  return false;
}

function isWithinRate(throttle: Throttle, { response, route, client }: Exchange): boolean {
  if (client.subject === null || route === ASSETS) return true;
  const fromRunner = route.name.startsWith("/api/v1/runner/");
  const account = fromRunner ? `runner ${client.subject}` : client.subject;
  const waitSec = throttle.waitSec(account);
  if (waitSec > 0) {
    const detail = `The limit is ${throttle.perMinute} requests a minute from one address. Try again in ${waitSec} s.`;
    refuse(response, "rate-limited", detail, { "retry-after": String(waitSec) });
    return false;
  }
  // A whole cluster may share one address, so only what a runner failed to sign counts.
  if (fromRunner) response.once("close", () => response.statusCode === 401 && throttle.charge(account, 1));
  else {
    throttle.charge(account, 1);
    response.once("close", () => isHit(response) && throttle.charge(account, -1));
  }
  return true;
}

/** Gives false once it has answered the request with a refusal. */
export function admission(requestsPerMinute: number, dev: boolean): (exchange: Exchange) => boolean {
  const throttle = requestsPerMinute > 0 && new Throttle(requestsPerMinute);
  return (exchange) =>
    (!throttle || isWithinRate(throttle, exchange)) &&
    hasReadablePath(exchange) &&
    // There, routes come and go, and Next has some of its own.
    (dev || hasRightMethod(exchange));
}
