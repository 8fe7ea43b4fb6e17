import type { ReviewView } from "@/lib/contracts/api/papers";
import type { DIMENSIONS } from "@/lib/contracts/graders/review";
import type { AuditFlag } from "@/lib/contracts/papers";

export const MODEL_JUDGMENT =
  "A language model wrote this review and chose its scores. No person has checked it, and it may be wrong.";

export const DIMENSION_NAMES: Record<(typeof DIMENSIONS)[number], string> = {
  novelty: "Novelty",
  soundness: "Soundness",
  significance: "Significance",
  clarity: "Clarity",
  reproducibility: "Reproducibility",
  "experimental-rigor": "Experimental rigor",
  references: "References",
  "reference-integrity": "Reference integrity",
  "results-integrity": "Results integrity",
};

export const NO_ANSWER_WORDS: Record<NonNullable<ReviewView["problem"]>, string> = {
  absent: "It has given no score.",
  malformed: "Its reply could not be read as a review.",
  refused: "It declined to review the paper.",
  "timed-out": "It did not reply in time.",
  unavailable: "Its provider could not be reached.",
  budget: "The budget for judging ran out first.",
};

export const FLAGS: Record<AuditFlag, { name: string; about: string }> = {
  "results-mismatch": { name: "Results mismatch", about: "The logs do not bear out a number in the paper." },
  "setting-mismatch": {
    name: "Setting mismatch",
    about: "The code does not carry out the method or the set-up that the paper describes.",
  },
  "fake-reference": { name: "Fake reference", about: "A cited work does not exist as it is cited." },
  underpowered: { name: "Underpowered", about: "The experiments are too few or too small for the claims." },
  "plan-not-carried-out": {
    name: "Plan not carried out",
    about: "Experiments that the agent planned were not run.",
  },
};

/** 4, 5.7 or 4.67. */
export const formatRating = (rating: number) => String(Number(rating.toFixed(2)));

export const lineId = (line: number) => `L${line}`;
