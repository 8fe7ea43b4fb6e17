import { Refusal } from "@/lib/contracts/errors";
import { DIMENSIONS } from "@/lib/contracts/graders/review";
import { PAPER_LIMITS, type ImportedReview } from "@/lib/contracts/papers";
import { compareText } from "@/lib/scoring";
import { fieldsOf, isFields, nameOf, type Fields } from "../json";

const OUTSIDE_REVIEWER = "Stanford Agentic Reviewer";
/** The assessment was copied from a web page, with its buttons and small print, which are all shorter. */
const MIN_PARAGRAPH_CHARS = 200;

function textOf(value: unknown): string {
  if (typeof value === "string") return value.trim();
  return Array.isArray(value) ? pointsOf(value).join("\n\n") : "";
}

const pointsOf = (value: unknown): string[] =>
  (Array.isArray(value) ? (value as unknown[]) : textOf(value).split(/\n\s*\n/))
    .flatMap((point) => (typeof point === "string" ? point.trim() : []))
    .filter((point) => point !== "");

const sectionsOf = (texts: Record<string, unknown>) =>
  Object.entries(texts)
    .map(([title, value]) => ({ title, text: textOf(value) }))
    .filter(({ text }) => text !== "");

/** Null where none was given. Anything else that is off the scale is an error, and never a score. */
function ratingOf(value: unknown, place: string): number | null {
  if (value === undefined || value === null) return null;
  if (typeof value === "number" && value >= 0 && value <= 10) return value + 0;
  throw new Refusal("invalid", `${place} must be a number from 0 to 10, or null.`);
}

/** By the reviewer's name, since their order differs from file to file. */
export function panelOf(file: Fields, path: string): ImportedReview[] {
  const { reviews } = file;
  if (!Array.isArray(reviews) || !reviews.every(isFields))
    throw new Refusal("invalid", `${path} needs "reviews", a list. Give the file as ResearchArena wrote it.`);
  if (reviews.length > PAPER_LIMITS.reviews) {
    throw new Refusal(
      "too-large",
      `${path} has ${reviews.length} reviews, and a paper may have ${PAPER_LIMITS.reviews}.`,
    );
  }
  return reviews
    .map((review, at) => panelReview(review, `${path}, review ${at + 1}:`))
    .sort((a, b) => compareText(a.reviewer, b.reviewer));
}

function panelReview(review: Fields, place: string): ImportedReview {
  const scores = fieldsOf(review.scores);
  const dimensions = DIMENSIONS.flatMap((dimension) => {
    const key = dimension.replaceAll("-", "_");
    const rating = ratingOf(scores[key], `${place} "${key}"`);
    return rating === null ? [] : [[dimension, rating] as const];
  });
  return {
    reviewer: nameOf(review.source)?.replace(/^agent:/, "") || "Unnamed reviewer",
    overall: ratingOf(review.overall_score, `${place} "overall_score"`),
    dimensions: Object.fromEntries(dimensions),
    summary: textOf(review.summary),
    strengths: pointsOf(review.strengths),
    weaknesses: pointsOf(review.weaknesses),
    sections: sectionsOf({
      "Check against the workspace": review.integrity_check,
      Novelty: review.novelty_assessment,
      Feedback: review.detailed_feedback,
      Questions: review.questions_for_authors,
    }),
  };
}

/** Its `token` opens the review on the service's site. Neither that nor the copy of the page is taken. */
export function outsideReviewOf(file: Fields, path: string): ImportedReview {
  const token = textOf(file.token);
  const section = (name: string) => {
    const text = textOf(fieldsOf(file.sections)[name]);
    return token ? text.replaceAll(token, "[token]") : text;
  };
  return {
    reviewer: OUTSIDE_REVIEWER,
    overall: ratingOf(file.overall_score, `${path}: "overall_score"`),
    dimensions: {},
    summary: section("summary"),
    strengths: pointsOf(section("strengths")),
    weaknesses: pointsOf(section("weaknesses")),
    sections: sectionsOf({
      Assessment: pointsOf(section("overall_assessment")).filter(
        ({ length }) => length >= MIN_PARAGRAPH_CHARS,
      ),
      Feedback: section("detailed_comments"),
      Questions: section("questions_for_authors"),
    }),
  };
}
