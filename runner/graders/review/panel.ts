import { mean } from "d3-array";
import type { Judge } from "@/lib/contracts/graders/judges";
import {
  DIMENSIONS,
  MANUSCRIPT_KEY,
  MANUSCRIPT_MEASURE,
  type ReviewFinding,
  type ReviewGrader,
} from "@/lib/contracts/graders/review";
import { oneLine, storable } from "../../text";
import { briefDigestOf, type ReviewerDossier, type Review, type Seat } from "./reviewer";

export interface FilledSeat extends Seat {
  key: string;
  judge: Judge;
}

export function placesOf(
  grader: ReviewGrader,
  wording: Pick<ReviewerDossier, "guidelines" | "steps">,
): FilledSeat[] {
  const place = (key: string, role: string, model: string): FilledSeat => {
    const seat = { model, manuscriptOnly: key === MANUSCRIPT_KEY };
    return { ...seat, key, judge: { role, model, prompt: briefDigestOf(seat, wording) } };
  };
  const panel = grader.reviewers.map((model, at) => place(`${at + 1}`, `reviewer ${at + 1}`, model));
  const { manuscript_reviewer: model } = grader;
  return model ? [...panel, place(MANUSCRIPT_KEY, "manuscript reviewer", model)] : panel;
}

/** A review by another model, or under other prompts, is not this place's. */
export const fills = ({ judge }: FilledSeat, found: ReviewFinding | undefined) =>
  found?.problem === null && found.judge.model === judge.model && found.judge.prompt === judge.prompt;

export function findingOf({ key, judge }: FilledSeat, review: Review): ReviewFinding {
  const files = review.files.slice(0, 100).map((name) => oneLine(name, 2048) || "?");
  const base = { kind: "review", key, judge, files } as const;
  if (!review.ok) {
    const summary = storable(review.detail, 8000);
    return {
      ...base,
      overall: null,
      problem: review.problem,
      dimensions: {},
      summary,
      strengths: [],
      weaknesses: [],
    };
  }
  const cut = (texts: string[]) => texts.map((text) => storable(text, 2000));
  return {
    ...base,
    overall: review.overall,
    problem: null,
    dimensions: review.scores,
    summary: storable(review.summary, 8000),
    strengths: cut(review.strengths),
    weaknesses: cut(review.weaknesses),
    ...(review.integrity && { integrity: storable(review.integrity, 4000) }),
    ...(review.partial && { partial: true }),
  };
}

/** Give it a review for every place: reviewers differ so much in severity that a part of a panel is another scale. */
export function scoreReviews(reviews: readonly ReviewFinding[]): {
  score: number;
  measures: Record<string, number>;
} {
  const panel = reviews.filter(({ key }) => key !== MANUSCRIPT_KEY);
  const measures: Record<string, number> = Object.fromEntries(
    DIMENSIONS.map((name) => [name, mean(panel, ({ dimensions }) => dimensions[name])!]),
  );
  const manuscript = reviews.find(({ key }) => key === MANUSCRIPT_KEY);
  if (manuscript) measures[MANUSCRIPT_MEASURE] = manuscript.overall!;
  return { score: mean(panel, ({ overall }) => overall)!, measures };
}
