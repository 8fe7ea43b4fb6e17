import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { ScoringError } from "@/lib/scoring";

/** Throws again what is neither a refusal nor a fault in what was to be scored. */
export function refusalOf(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  if (!(error instanceof ScoringError)) throw error;
  // Any other is a fault in the results or the rules, which no change to the request would mend.
  const asked = error.setting !== null && error.setting !== "floor";
  return new Refusal(asked ? "invalid" : "conflict", error.message);
}
