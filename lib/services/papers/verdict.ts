import { ACCEPTS_AT } from "@/lib/contracts/papers";

export const verdictOn = (score: number | null) => ({
  score,
  acceptsAt: ACCEPTS_AT,
  accepted: score === null ? null : score >= ACCEPTS_AT,
});
