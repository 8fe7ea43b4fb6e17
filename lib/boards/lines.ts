import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { BoardData, DataTask } from "@/lib/contracts/board-data";
import { OWN_SCORE } from "@/lib/contracts/constants";
import type { HumanResult, Source } from "@/lib/contracts/published";
import { parseStat, statLabel, type Stat } from "@/lib/scoring";
import { sameStat } from "./claims";

type Line = Board["baselines"][number];

const LABELS = {
  "reference-solution": "Reference solution",
  "published-result": "Published result",
  "timed-attempts": "Timed attempts by people",
  threshold: "Threshold",
};

/** A human result is compared only with what was measured the same way, on the same tasks. */
export function placeHumanResults({ about, tasks }: BoardData, stat: Stat): Board["humanResults"] {
  const whyApart = (result: HumanResult): string | null => {
    if (result.measure !== OWN_SCORE) {
      const measure = about.panels
        .flatMap((panel) => panel.measures)
        .find(({ key }) => key === result.measure);
      return `It was measured another way (${measure?.label ?? result.measure}), not by this board's score.`;
    }
    const covered = new Set(result.tasks);
    if (covered.size !== tasks.length || !tasks.every(({ slug }) => covered.has(slug))) {
      return `It covers ${result.scope}, so it cannot be set against scores on all ${tasks.length} tasks.`;
    }
    const own = result.stat === null ? null : parseStat(result.stat);
    return own === null || sameStat(own, stat) ? null : `It is a figure for ${statLabel(own)} only.`;
  };
  return about.humanResults.map((result) => ({ ...result, apart: whyApart(result) }));
}

/** The lines that a board is read against. Each is given only if it covers every task. */
export function describeLines(
  data: BoardData,
  scores: { baseline: number | null; reference: number | null },
  humanResults: Board["humanResults"],
  people: readonly BoardEntry[],
): Line[] {
  const tasks = data.tasks.map((task) => task.slug);
  const line = (score: number | null, fields: Omit<Line, "score" | "tasks">): Line[] =>
    score === null ? [] : [{ ...fields, score, tasks }];
  const ofTasks = (id: "baseline" | "reference") => ({
    id,
    sources: sourcesOf(data.tasks, id),
    n: null,
    hours: null,
  });
  // Unless every task says that its reference is people's work of one kind, the line claims no such thing.
  const [first, ...others] = new Set(data.tasks.map((task) => task.reference?.kind));
  const kind = others.length === 0 ? first : undefined;

  return [
    ...line(scores.baseline, { ...ofTasks("baseline"), kind: "baseline", label: "Baseline", human: false }),
    ...line(scores.reference, {
      ...ofTasks("reference"),
      kind: kind ?? "threshold",
      label: kind ? LABELS[kind] : "Reference",
      human: kind === "published-result" || kind === "timed-attempts",
    }),
    ...humanResults.flatMap(({ apart, slug, kind, label, score, source, n, hours }) =>
      line(apart === null ? score : null, {
        id: slug,
        kind,
        label,
        human: true,
        sources: [source],
        n,
        hours,
      }),
    ),
    ...people.flatMap((row) =>
      line(row.score, {
        id: row.id,
        kind: "timed-attempts",
        label: row.entry,
        human: true,
        sources: row.source ? [row.source] : [],
        n: row.people?.n ?? null,
        hours: row.budget.hours,
      }),
    ),
  ];
}

function sourcesOf(tasks: readonly DataTask[], field: "baseline" | "reference"): Source[] {
  const sources = tasks.flatMap(({ [field]: method }) =>
    method ? [{ label: method.label, url: method.url, note: method.source }] : [],
  );
  return [...new Map(sources.map((source) => [JSON.stringify(source), source])).values()];
}
