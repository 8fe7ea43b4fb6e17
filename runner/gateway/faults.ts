import type { IncomingHttpHeaders } from "node:http";
import { isObject, type Json, objectOf, stringOf } from "./json";
import type { Trouble } from "./options";

const NO_CREDIT_CODE =
  /^(insufficient_quota|billing_\w+|credit_balance_exhausted|\w+_spend_limit_(exceeded|reached))$/;
/** Anthropic says these with the status and the type of any bad request. */
const NO_CREDIT_TEXT =
  /^(your credit balance is too low|you have reached your (specified )?(workspace )?api usage limits|this organization has been disabled)/i;

/** An error inside a stream has no status of its own. */
const STATUSES = new Map([
  ["authentication_error", 401],
  ["invalid_api_key", 401],
  ["rate_limit_error", 429],
  ["rate_limit_exceeded", 429],
  ["slow_down", 429],
  ["api_error", 500],
  ["server_error", 500],
  ["server_is_overloaded", 503],
  ["timeout_error", 504],
  ["overloaded_error", 529],
]);

/** The error in a reply or an event, wherever its API puts it. */
export function errorIn(data: Json): Json | null {
  const error = data.error ?? objectOf(data.response).error;
  if (isObject(error)) return error;
  if (typeof error === "string" && error) return { message: error };
  return data.type === "error" ? data : null;
}

const codesOf = (error: Json) => [error.code, error.type, objectOf(error.details).error_code].map(stringOf);

function statusOf(answered: number, error: Json): number {
  if (answered >= 300) return answered;
  if (typeof error.code === "number") return error.code;
  return (
    codesOf(error)
      .map((code) => STATUSES.get(code))
      .find(Boolean) ?? 400
  );
}

/** One request can bring these on itself at every try, as a broken tool call in its history does with llama.cpp. */
export const mayBeItsOwn = (answered: number, error: Json) =>
  [403, 408, 500, 502, 504].includes(statusOf(answered, error));

/**
 * Null if the fault is the request's own, and so the agent's to hear of.
 * The reason quotes nothing of the provider's, which may name the key or the account.
 */
export function troubleOf(provider: string, answered: number, error: Json): Trouble | null {
  const codes = codesOf(error);
  const message = stringOf(error.message);
  const status = statusOf(answered, error);
  const lab = (what: string) => ({ reason: `The provider ${provider} ${what}.`, needsLab: true });
  const passing = (what: string) => ({
    reason: `The provider ${provider} ${what} (${status}).`,
    needsLab: false,
  });

  if (status === 402 || codes.some((code) => NO_CREDIT_CODE.test(code)) || NO_CREDIT_TEXT.test(message)) {
    return lab("says that the key's account has no credit, or has reached its spending limit");
  }
  if (status === 401) return lab("rejects the key");
  if (status === 403 && !/policy|moderation|flagged/i.test(`${codes.join()} ${message}`)) {
    return lab("does not let the key make this call");
  }
  if (codes.includes("model_not_found") || (status === 404 && message.startsWith("model: "))) {
    return lab("does not offer the model to this key");
  }
  // One request that is over the account's limit for a minute will never pass.
  if (status === 429)
    return /^request too large/i.test(message) ? null : passing("is limiting the rate of calls");
  if (status >= 300 && status < 400) return passing("answers with a redirect, which is not followed");
  return status === 408 || (status >= 500 && status !== 501) ? passing("is failing or overloaded") : null;
}

const PAUSE_MS = { first: 1000, longest: 60_000, longestAsked: 300_000 };

export function providerPauseMs(failures: number, headers: IncomingHttpHeaders, now: Date): number {
  const after = headers["retry-after"] ?? "";
  const asked =
    Number(headers["retry-after-ms"]) || Number(after) * 1000 || Date.parse(after) - now.getTime() || 0;
  const backOff =
    Math.min(PAUSE_MS.first * 2 ** (failures - 1), PAUSE_MS.longest) * (0.5 + Math.random() / 2);
  return Math.max(backOff, Math.min(asked, PAUSE_MS.longestAsked));
}
