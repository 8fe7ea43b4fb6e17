import type { Problem } from "./api/shared";
import { REFUSAL_STATUS } from "./errors";

const STATUS = { ...REFUSAL_STATUS, "wrong-method": 405, internal: 500 } as const;
export type ProblemCode = keyof typeof STATUS;

const TITLES: Record<(typeof STATUS)[ProblemCode], string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  413: "Payload Too Large",
  415: "Unsupported Media Type",
  429: "Too Many Requests",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

/** A failure as RFC 9457 has it, ready for any server to send. */
export function problemReply(code: ProblemCode, detail: string) {
  const status = STATUS[code];
  const problem: Problem = { type: "about:blank", title: TITLES[status], status, code, detail };
  const headers = { "content-type": "application/problem+json", "cache-control": "no-store" };
  return { status, headers, body: JSON.stringify(problem) };
}
