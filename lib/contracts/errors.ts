/** The HTTP status of each kind of refusal. */
export const REFUSAL_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-large": 413,
  "unsupported-type": 415,
  "rate-limited": 429,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSAL_STATUS;

const BRAND = Symbol.for("assay.refusal");

/** An expected failure whose message names the cause and is fit to show to whoever asked. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly [BRAND] = true;
  readonly retryAfterSec: number | undefined;

  constructor(
    readonly code: RefusalCode,
    message: string,
    options: { cause?: unknown; retryAfterSec?: number } = {},
  ) {
    super(message, options);
    this.retryAfterSec = options.retryAfterSec;
  }
}

/** The server and its pages are bundled apart and each has its own copy of the class, so no `instanceof`. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && BRAND in error;
}

/** The system's name for a fault, such as ENOENT. */
export const errorCode = (error: unknown) => (error as { code?: string } | null | undefined)?.code;

export const hasCode = (error: unknown, ...codes: string[]) => codes.includes(errorCode(error) ?? "");

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // fetch() says only "fetch failed"; the reason is in its cause.
  const { cause } = error;
  return error.message === "fetch failed" && cause instanceof Error && cause.message
    ? cause.message
    : error.message;
}
