import { randomBytes } from "node:crypto";
import type { RequestListener, ServerResponse } from "node:http";
import { problemReply, type ProblemCode } from "@/lib/contracts/problem";

const POLICY = "content-security-policy";
/** For what is no page. */
const INERT = { [POLICY]: "default-src 'none'; frame-ancestors 'none'", "x-frame-options": "DENY" };

/** What every reply carries, whoever makes it. */
export const commonHeaders = (publicUrl: string | null) =>
  new Map([
    ["x-content-type-options", "nosniff"],
    // Invitation and sign-in links hold tokens, which must not travel on to other sites.
    ["referrer-policy", "same-origin"],
    ["permissions-policy", "camera=(), geolocation=(), microphone=(), payment=(), usb=()"],
    ...(publicUrl?.startsWith("https:") ? [["strict-transport-security", "max-age=31536000"] as const] : []),
  ]);

/** There is no form-action, as browsers hold the redirect to a sign-in provider to it too. */
const pagePolicy = (nonce: string, dev: boolean) =>
  [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ""}`,
    // Bars and charts are sized by style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "frame-ancestors 'none'",
    "object-src 'none'",
    "base-uri 'none'",
  ].join("; ");

/**
 * Gives a reply a content policy, unless its route gives one: the embedded board alone may be framed. Each rendering
 * has its own nonce. A cached page keeps it, which is safe: whatever changes the page's text renders it again.
 */
export function withContentPolicy(app: RequestListener, dev: boolean): RequestListener {
  return (request, response) => {
    const isPage = !request.url?.startsWith("/api/");
    const policy = isPage ? pagePolicy(randomBytes(16).toString("base64url"), dev) : INERT[POLICY];
    // Next takes the nonce for its scripts from the request.
    request.headers[POLICY] = policy;
    const writeHead = response.writeHead.bind(response);
    response.writeHead = ((...given: Parameters<typeof writeHead>) => {
      if (!response.hasHeader(POLICY))
        response.setHeaders(new Map(Object.entries({ ...INERT, [POLICY]: policy })));
      return writeHead(...given);
    }) as typeof writeHead;
    app(request, response);
  };
}

export function sendText(response: ServerResponse, text: string, type = "text/plain; charset=utf-8"): void {
  response.writeHead(200, { ...INERT, "content-type": type, "cache-control": "no-store" }).end(text);
}

export function refuse(
  response: ServerResponse,
  code: ProblemCode,
  detail: string,
  more: Record<string, string> = {},
): void {
  const { status, headers, body } = problemReply(code, detail);
  response.writeHead(status, { ...INERT, ...headers, ...more }).end(body);
}
