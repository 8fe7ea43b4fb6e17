import type { Grader } from "@/lib/contracts/graders";
import { DIMENSIONS, MANUSCRIPT_MEASURE } from "@/lib/contracts/graders/review";
import { OWN_SCORE, type About, type Panel } from "@/lib/contracts/published";
import { measureOfType, REQUIREMENT_TYPES } from "@/lib/scoring/rubric";

const labelled = (key: string) => ({
  key,
  label: key.charAt(0).toUpperCase() + key.slice(1).replaceAll("-", " "),
});
const SHARES = { unit: "percent", range: [0, 1], source: null } satisfies Partial<Panel>;

const REQUIREMENTS: Panel = {
  ...SHARES,
  slug: "requirement-types",
  title: "Requirement types",
  about: "The share of each kind of requirement that was met, by weight, as a model judged it.",
  measures: REQUIREMENT_TYPES.map((type) => labelled(measureOfType(type))),
};

const DIMENSION_RATINGS: Panel = {
  slug: "dimensions",
  title: "Dimensions",
  about:
    "Beside its overall score, each model reviewer rates nine things from 1 to 10. A paper's figure is the mean over its reviews.",
  unit: "score",
  range: [1, 10],
  source: null,
  measures: DIMENSIONS.map(labelled),
};

const MANUSCRIPT: Panel = {
  slug: "manuscript-only",
  title: "Manuscript only",
  about:
    "The same papers, judged twice by models: by this portal's reviewer that reads only the manuscript, and by peer review that also reads the code and logs.",
  unit: "score",
  range: [0, 10],
  source: null,
  measures: [
    { key: MANUSCRIPT_MEASURE, label: "Manuscript only (our reviewer)" },
    { key: OWN_SCORE, label: "Peer review" },
  ],
};

const AUDIT: Panel = {
  ...SHARES,
  slug: "audit",
  title: "Audit",
  about: "The share of an entry's audited papers in which a maintainer found a fault, so lower is better.",
  measures: [
    { key: "results-mismatch", label: "Results mismatch only" },
    { key: "setting-mismatch", label: "Setting mismatch only" },
    ...["both-mismatches", "fake-reference", "underpowered", "plan-not-carried-out"].map(labelled),
  ],
};

function panelsOf(grader: Grader | undefined): Panel[] {
  if (grader?.kind === "rubric") return grader.code_only ? [] : [REQUIREMENTS];
  if (grader?.kind !== "review") return [];
  return [...(grader.manuscript_reviewer ? [MANUSCRIPT] : []), DIMENSION_RATINGS, AUDIT];
}

/** Adds a panel for each set of figures that these graders give and that the benchmark's own panels lack. */
export function withGraderPanels(about: About, graders: readonly (Grader | undefined)[]): About {
  const shown = new Set(about.panels.flatMap(({ measures }) => measures.map(({ key }) => key)));
  shown.delete(OWN_SCORE);
  const slugs = new Set(about.panels.map(({ slug }) => slug));
  const added = [...new Set(graders.flatMap(panelsOf))]
    .filter(({ measures }) => !measures.some(({ key }) => shown.has(key)))
    .map((panel) => (slugs.has(panel.slug) ? { ...panel, slug: `${panel.slug}-here` } : panel));
  return added.length > 0 ? { ...about, panels: [...about.panels, ...added] } : about;
}
