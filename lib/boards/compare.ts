import type { Board } from "@/lib/contracts/api/boards";
import type { Compared } from "@/lib/contracts/api/comparisons";
import type { About } from "@/lib/contracts/published";
import { statLabel, Summariser, type Stat } from "@/lib/scoring";
import { apartSentence, testedSentence, untestedSentence } from "./compare-sentence";
import { sidesOf, type Side } from "./compare-sides";
import { formatBudget } from "./format";

type Pair = Compared["pairs"][number];

export function compareOn(whole: Board, about: About, ids: readonly string[]): Compared {
  const summariser = new Summariser({ stat: whole.stat as Stat, interval: whole.interval.method });
  const sides = sidesOf(whole, ids, summariser);

  function pair(a: Side, b: Side): Pair {
    const untested = { a: a.id, b: b.id, comparison: null, tasks: [] };
    if (b.result?.apart) return { ...untested, sentence: apartSentence(b, a, whole, about) };
    if (a.result?.apart) return { ...untested, sentence: apartSentence(a, b, whole, about) };
    const comparison = summariser.compare(a.runs, b.runs);
    if (!comparison) return { ...untested, sentence: untestedSentence(a, b, whole) };
    const theirs = new Map(b.tasks.map(({ task, score }) => [task, score]));
    const tasks = a.tasks.flatMap(({ task, score }) => {
      const other = theirs.get(task);
      return other === undefined ? [] : [{ task, a: score, b: other, difference: score - other }];
    });
    return { ...untested, comparison, tasks, sentence: testedSentence(a, b, comparison, whole) };
  }

  const { benchmark, stat, track, interval, unit, tasks, baselines, humanResults } = whole;
  return {
    board: { benchmark, stat, track, interval, unit, tasks, baselines, humanResults },
    sides: sides.map(({ id, label, kind, human, score, low, high, tasks }) => ({
      ...{ id, label, kind, human },
      ...{ score, low, high, tasks },
    })),
    pairs: sides.flatMap((a, index) => sides.slice(index + 1).map((b) => pair(a, b))),
    notes: notesOn(sides, whole),
  };
}

function notesOn(sides: readonly Side[], { stat, interval }: Board): string[] {
  const budgets = sides.flatMap(({ label, row }) =>
    row ? [{ label, budget: formatBudget(row.budget) ?? "undisclosed" }] : [],
  );
  const notes = [
    sides.length > 2 &&
      `The ${(sides.length * (sides.length - 1)) / 2} pairs are each tested alone, with no correction for multiple comparisons: the more pairs, the likelier that some verdict is chance.`,
    new Set(budgets.map(({ budget }) => budget)).size > 1 &&
      `Their budgets differ. ${budgets.map(({ label, budget }) => `${label}: ${budget}.`).join(" ")}`,
    (stat === "median" || stat === "iqm") &&
      `The test is of the difference in ${statLabel(stat)}. Each task shows the mean of its runs, so the tasks' differences need not average to it.`,
    interval.method === "runs" &&
      "A paired test always resamples tasks, with expanded tails. Only each side's own interval resamples runs.",
  ];
  return notes.filter((note) => note !== false);
}
