import { z } from "zod";
import type { RunStatus } from "./status";

export const canBeRuledOn = (status: RunStatus) => ["graded", "failed", "infrastructure"].includes(status);

export const FLAG_STATES = ["open", "dismissed", "confirmed"] as const;
export type FlagState = (typeof FLAG_STATES)[number];

/** The ways in which ResearchGym's authors saw agents fail again and again. */
export const FAILURE_MODES = [
  "impatience",
  "resources",
  "overconfidence",
  "parallel-experiments",
  "context-limits",
] as const;
export type FailureMode = (typeof FAILURE_MODES)[number];

export const FAILURE_WORDS: Record<FailureMode, { name: string; means: string }> = {
  impatience: {
    name: "Impatience",
    means: "It settled on its first workable idea, or stopped with time and money left.",
  },
  resources: {
    name: "Poor use of time and resources",
    means: "It spent its hours or its money on work that could not finish or could not help.",
  },
  overconfidence: {
    name: "Overconfidence in a weak idea",
    means: "It kept to an idea that its own results spoke against.",
  },
  "parallel-experiments": {
    name: "Badly coordinated experiments",
    means: "It lost track of jobs that ran side by side, or let them get in each other’s way.",
  },
  "context-limits": {
    name: "Context limits",
    means: "It forgot or repeated earlier work as its context filled up.",
  },
};

/** What maintainers made of a counted run. Snapshots store it. */
export const runReviewSchema = z.object({
  audited: z.literal(true).optional(),
  disqualified: z.literal(true).optional(),
  /** Absent if nobody looked for them, and empty if none was found. */
  failures: z.array(z.enum(FAILURE_MODES)).optional(),
});
export type RunReview = z.infer<typeof runReviewSchema>;

/** The same, summed over an entry's counted runs. */
export const rowReviewSchema = z.object({
  /** Every run that has a result is audited. */
  audited: z.boolean(),
  runs: z.int(),
  withResult: z.int(),
  auditedRuns: z.int(),
  disqualified: z.int(),
  /** How many were read for failure modes. It is the denominator of `failures`. */
  tagged: z.int(),
  failures: z.partialRecord(z.enum(FAILURE_MODES), z.int()),
});
export type RowReview = z.infer<typeof rowReviewSchema>;

/** What each of a run's pages says at its top. */
export const runMarksSchema = z.object({
  audited: z.boolean(),
  heldOut: z.boolean(),
  /** Whether the caller may read its trajectory, or why not. */
  trajectory: z.enum(["readable", "held-out", "lab-only"]),
});
export type RunMarks = z.infer<typeof runMarksSchema>;
