import { counted } from "@/lib/contracts/amounts";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { BoardData, DataEntry } from "@/lib/contracts/board-data";
import { OWN_SCORE } from "@/lib/contracts/constants";
import { mean, noInterval, own, wilson, type Interval, type Summariser, type TaskRuns } from "@/lib/scoring";

/** The tasks of each category, in the order that the categories first appear. */
export type Categories = Map<string, Set<string>>;

/** Empty unless the categories group anything: one for all tasks, or one for each, says nothing new. */
export function categoriesOf(tasks: Board["tasks"]): Categories {
  const categories: Categories = new Map();
  for (const { task, category } of tasks) {
    if (category !== null)
      categories.set(category, (categories.get(category) ?? new Set<string>()).add(task));
  }
  const groups = [...categories.values()].some(({ size }) => size > 1 && size < tasks.length);
  return groups ? categories : new Map<string, Set<string>>();
}

export function categoryFigures(
  tasks: readonly TaskRuns[],
  categories: Categories,
  summariser: Summariser,
): BoardEntry["categories"] {
  const passFail = categories.size > 0 && tasks.every(({ runScores }) => runScores.every(isPassOrFail));
  return [...categories].flatMap(([category, members]) => {
    const within = tasks.filter(({ task }) => members.has(task));
    const summary = within.length === members.size && summariser.summarise(within, passFail);
    return summary ? [{ category, ...summary }] : [];
  });
}

const isPassOrFail = (score: number) => score === 0 || score === 1;

export function wilsonInterval(rate: number, count: number, intervalNote: string): Interval {
  const [low, high] = wilson(rate, count);
  return { low, high, intervalMethod: "wilson", intervalNote, rough: false };
}

/** An audit covers some runs only, and the best of several is no fair figure of a fault. So this is a plain share. */
function auditFigure({ runs }: DataEntry, measure: string): BoardEntry["measures"][number] | null {
  const flags = runs.flatMap(({ audit }) => own(audit, measure) ?? []);
  if (flags.length === 0) return null;
  const score = mean(flags);
  const note = `Wilson's interval over the ${counted(flags.length, "paper")} that this portal's maintainers audited.`;
  return { measure, score, ...wilsonInterval(score, flags.length, note), spread: null, computed: true };
}

/** A run with no value for a measure is left out of it. Such a figure is never ranked by, so that gains nothing. */
export function measureFigures(
  entry: DataEntry,
  data: BoardData,
  summariser: Summariser,
): BoardEntry["measures"] {
  const keys = new Set(data.about.panels.flatMap((panel) => panel.measures.map(({ key }) => key)));
  keys.delete(OWN_SCORE);
  return [...keys].flatMap((measure): BoardEntry["measures"] => {
    const audited = auditFigure(entry, measure);
    if (audited) return [audited];

    const values = new Map(data.tasks.map(({ slug }) => [slug, [] as number[]]));
    for (const run of entry.runs) {
      const value = own(run.measures, measure);
      if (value !== undefined) values.get(run.task)?.push(value);
    }
    const summary = summariser.summarise([...values].map(([task, runScores]) => ({ task, runScores })));
    if (summary) return [{ measure, ...summary, spread: null, computed: true }];

    // Runs too few for this statistic must not let a published mean pass for it.
    const published = own(entry.outside?.figures, measure);
    if (!published || [...values.values()].some(({ length }) => length > 0)) return [];
    const { value, spread, of } = published;
    const interval = of
      ? wilsonInterval(value, of, `Wilson's interval for a share of ${of}.`)
      : noInterval(null);
    return [{ measure, score: value, ...interval, spread, computed: false }];
  });
}
