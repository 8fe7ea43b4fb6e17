/** ResearchArena keeps each paper in AGENT/TOPIC_trialN. */
export const TOPIC_AND_TRIAL = /^(.+)_trial(\d{1,6})$/;

export const PAPER_FILES = { "paper.tex": "latex", "paper.md": "markdown" } as const;
export const REVIEWS = "reviews.json";
export const OUTSIDE_REVIEW = "stanford_review.json";

/** An idea is the first thing that a trial writes, so one that got no further is found too. */
const MARKS = new Set([REVIEWS, "idea.json", ...Object.keys(PAPER_FILES)]);

/** Whether this file shows its folder to be a paper's. */
export function marksPaperFolder(path: string): boolean {
  const [name = "", folder = ""] = path.split("/").reverse();
  return MARKS.has(name) && TOPIC_AND_TRIAL.test(folder);
}
