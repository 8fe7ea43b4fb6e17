import { UNPRINTABLE } from "@/lib/contracts/common";
import { PAPER_LIMITS, type ImportedPaper, type ImportedReview } from "@/lib/contracts/papers";
import { withoutSecrets } from "./secrets";

// Authors who share a domain write {a,b}@example.org. The ending must be letters, or mAP@0.5 would be an address.
const EMAIL =
  /(?:\\?\{[^{}\n]{1,200}\}|(?<![\w.%+-])[\w.%+-]{1,64})@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b/gi;
const EVERY_UNPRINTABLE = new RegExp(UNPRINTABLE, "gu");
const CUT = "… [cut short]";

function keep(text: string, max: number): string {
  // With room for what scrubbing removes, and so that a key which straddles the end is still known.
  const clean = withoutSecrets(text.slice(0, 2 * max)).replace(EMAIL, "[e-mail address]");
  const whole = clean.length <= max && text.length <= 2 * max;
  return (whole ? clean : clean.slice(0, max - CUT.length) + CUT).replace(/[\0\p{Cs}]/gu, "\ufffd");
}

const line = (text: string, max: number) => keep(text.replace(EVERY_UNPRINTABLE, " ").trim(), max);

function scrubReview(review: ImportedReview): ImportedReview {
  const { sectionChars, pointChars, points, reviewerChars } = PAPER_LIMITS;
  const listed = (texts: string[]) => texts.slice(0, points).map((text) => keep(text, pointChars));
  return {
    ...review,
    reviewer: line(review.reviewer, reviewerChars) || "(no name)",
    summary: keep(review.summary, sectionChars),
    strengths: listed(review.strengths),
    weaknesses: listed(review.weaknesses),
    sections: review.sections.map(({ title, text }) => ({
      title: line(title, reviewerChars),
      text: keep(text, sectionChars),
    })),
  };
}

/** Fit to store and to publish: no key, e-mail address or home folder, and nothing past its limit. */
export const scrubPaper = ({
  title,
  format,
  text,
  reviews,
  outsideReview,
}: ImportedPaper): ImportedPaper => ({
  title: (title && line(title, PAPER_LIMITS.titleChars)) || null,
  format,
  text: text && keep(text, PAPER_LIMITS.textChars),
  reviews: reviews.map(scrubReview),
  outsideReview: outsideReview && scrubReview(outsideReview),
});
