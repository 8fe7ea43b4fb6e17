import type { BenchmarkView, Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { Panel } from "@/lib/contracts/published";

const hasTaskScore = ({ tasks }: BoardEntry) => tasks.some((task) => (task.score ?? task.mean) !== null);
const hasSeveralRuns = ({ tasks, aggregates }: BoardEntry) =>
  aggregates
    ? aggregates.scores.some(({ stat }) => stat.startsWith("best@") && stat !== "best@1")
    : tasks.every(({ runScores }) => runScores.length > 1);

/** `filledBy` says whether a row gives the view something to show. */
const STANDARD = [
  { slug: "tasks", title: "Tasks", filledBy: hasTaskScore },
  { slug: "categories", title: "Categories", filledBy: (row) => row.categories.length > 0 },
  { slug: "runs", title: "Runs", filledBy: (row) => row.runs > 0 },
  {
    slug: "completion",
    title: "Completion",
    filledBy: (row) => row.tasks.some((t) => t.completion !== null),
  },
  { slug: "best-at-k", title: "Best@k", filledBy: hasSeveralRuns },
  { slug: "cost", title: "Cost", filledBy: (row) => (row.costUsd ?? row.hours) !== null },
  { slug: "progress", title: "Progress", filledBy: (row) => row.date !== null },
] as const satisfies { slug: string; title: string; filledBy: (row: BoardEntry) => boolean }[];

export type StandardView = (typeof STANDARD)[number]["slug"];

const TAKEN = new Set(["standings", "compare", "snapshots", ...STANDARD.map(({ slug }) => slug)]);
const slugOf = ({ slug }: Panel) => (TAKEN.has(slug) ? `panel-${slug}` : slug);

/** The views worth a tab. The other standard ones keep their addresses, and say what would fill them. */
export function viewsOf({ about }: BenchmarkView, { entries }: Board): { slug: string; title: string }[] {
  return [
    ...STANDARD.filter(({ filledBy }) => entries.some(filledBy)).map(({ slug, title }) => ({ slug, title })),
    ...about.panels.map((panel) => ({ slug: slugOf(panel), title: panel.title })),
  ];
}

export function findView({ about }: BenchmarkView, slug: string): StandardView | Panel | undefined {
  return (
    STANDARD.find((view) => view.slug === slug)?.slug ?? about.panels.find((panel) => slugOf(panel) === slug)
  );
}
