import { randomUUID } from "node:crypto";
import { isRefusal } from "@/lib/contracts/errors";
import { problemReply, type ProblemCode } from "@/lib/contracts/problem";
import type { Context } from "@/lib/services/context";
import { noteOutage } from "@/lib/services/outages";

function problem(code: ProblemCode, detail: string, more: Record<string, string> = {}): Response {
  const { status, headers, body } = problemReply(code, detail);
  return new Response(body, { status, headers: { ...more, ...headers } });
}

/** A refusal or an outage says why. Anything else is our fault: it is logged, and the caller gets only its reference. */
export function problemFor(ctx: Context, request: Request, thrown: unknown): Response {
  const error = noteOutage(ctx, thrown) ?? thrown;
  if (isRefusal(error)) {
    return problem(error.code, error.message, {
      ...(error.code === "unauthenticated" && { "www-authenticate": "Bearer" }),
      ...(error.retryAfterSec !== undefined && { "retry-after": String(error.retryAfterSec) }),
    });
  }
  const reference = randomUUID();
  ctx.log.error(
    { err: error, reference, method: request.method, path: new URL(request.url).pathname },
    "A request failed",
  );
  return problem("internal", `Something went wrong on our side. The server's log has it under ${reference}.`);
}
