import { z } from "zod";
import { lineSchema, textSchema } from "./common";
import { DIMENSIONS } from "./graders/review";

/** The least mean score, out of 10, at which a paper is accepted. */
export const ACCEPTS_AT = 8;

/** What is kept of an imported paper. Longer texts are cut. */
export const PAPER_LIMITS = {
  titleChars: 500,
  textChars: 200_000,
  reviews: 7,
  reviewerChars: 80,
  sections: 6,
  sectionChars: 8000,
  points: 20,
  pointChars: 4000,
} as const;

const rating = z.number().min(0).max(10);
const section = textSchema(PAPER_LIMITS.sectionChars);
const points = z.array(textSchema(PAPER_LIMITS.pointChars)).max(PAPER_LIMITS.points);

export const importedReviewSchema = z.object({
  reviewer: lineSchema(PAPER_LIMITS.reviewerChars),
  /** Null if it gave none. */
  overall: rating.nullable(),
  /** The scale begins at 1, but real reviews give 0 too. */
  dimensions: z.partialRecord(z.enum(DIMENSIONS), rating),
  summary: section,
  strengths: points,
  weaknesses: points,
  sections: z.array(z.object({ title: lineSchema(80), text: section })).max(PAPER_LIMITS.sections),
});
export type ImportedReview = z.infer<typeof importedReviewSchema>;

export const importedPaperSchema = z.object({
  title: lineSchema(PAPER_LIMITS.titleChars).nullable(),
  format: z.enum(["markdown", "latex", "text"]),
  /** Null where only the reviews were given. */
  text: textSchema(PAPER_LIMITS.textChars).nullable(),
  /** The run's score must be the mean of their overall scores. */
  reviews: z.array(importedReviewSchema).max(PAPER_LIMITS.reviews),
  /** By an outside service that read the manuscript alone. It is no part of the score. */
  outsideReview: importedReviewSchema.nullable(),
});
export type ImportedPaper = z.infer<typeof importedPaperSchema>;

/** Over the reviews that gave a score. Null if none did. */
export function meanOverall(reviews: readonly { overall: number | null }[]): number | null {
  const scores = reviews.flatMap(({ overall }) => overall ?? []);
  return scores.length > 0 ? scores.reduce((sum, score) => sum + score) / scores.length : null;
}

export const AUDIT_FLAGS = [
  "results-mismatch",
  "setting-mismatch",
  "fake-reference",
  "underpowered",
  "plan-not-carried-out",
] as const;
export type AuditFlag = (typeof AUDIT_FLAGS)[number];

export const MAX_AUDIT_NOTE_CHARS = 4000;
