import { z } from "zod";
import { FAILURE_MODES } from "./failure-modes";
import type { RunStatus } from "./status";

export const canBeRuledOn = (status: RunStatus) => ["graded", "failed", "infrastructure"].includes(status);

export const FLAG_STATES = ["open", "dismissed", "confirmed"] as const;
export type FlagState = (typeof FLAG_STATES)[number];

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
