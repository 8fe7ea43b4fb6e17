import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { Reported } from "@/lib/contracts/published";
import {
  floorOf,
  mean,
  median,
  noInterval,
  own,
  parseStat,
  statWord,
  type BoardRow,
  type BoardRules,
  type Interval,
  type Stat,
  type Summariser,
} from "@/lib/scoring";
import { sameStat } from "./claims";
import { categoryFigures, wilsonInterval, type Categories } from "./side-figures";

interface Setting {
  tasks: Board["tasks"];
  categories: Categories;
  rules: BoardRules;
  summariser: Summariser;
}

type Given = Reported["stats"][number];
type Row = BoardRow & Pick<BoardEntry, "aggregates" | "categories">;

const APPROXIMATE = "Approximate: Wilson's interval for a published pass rate.";

const hasResult = ({ tasks }: Given) => !tasks || Object.values(tasks).some((score) => score !== null);

/** The row of an entry that has a paper's aggregates. `blank` is its row as an entry with no runs. */
export function reportedRow(blank: BoardRow, reported: Reported, setting: Setting): Row {
  const { summariser } = setting;
  const read = reported.stats.map((given) => readStat(given, reported, setting));
  const shown = read.find(({ stat }) => sameStat(stat, summariser.view.stat));
  const averaged = read.find(({ stat }) => sameStat(stat, "mean"));
  const tasks = blank.tasks.map((task) => ({
    ...task,
    score: shown?.tasks?.get(task.task) ?? null,
    mean: averaged?.tasks?.get(task.task) ?? null,
    completion: own(reported.completion, task.task) ?? null,
  }));
  const completions = tasks.flatMap((task) => task.completion ?? []);
  const row: Row = {
    ...blank,
    tasks,
    unranked: null,
    score: shown?.score ?? null,
    mean: averaged?.score ?? null,
    completion: completions.length > 0 && completions.length === tasks.length ? mean(completions) : null,
    improvementRate: reported.improvementRate,
    hasResult: reported.stats.length === 0 || reported.stats.some(hasResult),
    aggregates: {
      runsPerTask: reported.runsPerTask,
      scores: read.flatMap(({ stat, score }) => (score === null ? [] : [{ stat, score }])),
    },
    categories: [],
  };

  if (!shown) return { ...row, unranked: whyNotGiven(read, summariser.view.stat) };
  if (shown.score === null)
    return { ...row, unranked: "Its source gives no figure that covers exactly this board's tasks." };
  if (shown.tasks) return { ...row, ...fromTasks(shown.tasks, setting), score: shown.score };

  const interval = (rate: number, count: number): Interval =>
    reported.passRatePrecision === null
      ? noInterval("Its source gives no score for each task, so there is no interval.")
      : wilsonInterval(rate, count, APPROXIMATE);
  return {
    ...row,
    ...interval(shown.score, tasks.length),
    categories: shown.categories.map(({ category, score, count }) => ({
      category,
      score,
      ...interval(score, count),
    })),
  };
}

function whyNotGiven(given: readonly { stat: string }[], wanted: Stat): string {
  if (given.length === 0) return "Its source gives no score of this board's kind.";
  const names = given.flatMap(({ stat }) => parseStat(stat) ?? []).map(statWord);
  return `Its source gives only its ${names.join(" and ")}, and no runs to compute its ${statWord(wanted)} from.`;
}

function readStat(given: Given, { passRatePrecision, covers }: Reported, setting: Setting) {
  const { stat } = given;
  const size = setting.tasks.length;
  const unround = (rate: number, count: number) => exactRate(rate, count, passRatePrecision);

  if (given.tasks) {
    const floor = floorOf(setting.rules);
    const tasks = new Map<string, number>();
    for (const { task } of setting.tasks) {
      const score = own(given.tasks, task);
      if (score !== undefined)
        tasks.set(task, score === null ? (floor ?? 0) : Math.max(score, floor ?? score));
    }
    // The IQM weighs single runs, so the tasks' scores cannot give it.
    if (stat !== "iqm") {
      const whole = size > 0 && tasks.size === size;
      const score = whole ? (stat === "median" ? median : mean)([...tasks.values()]) : null;
      return { stat, tasks, categories: [], score };
    }
  }

  const covered = covers && new Set(covers);
  if (covered && (covered.size !== size || !setting.tasks.every(({ task }) => covered.has(task))))
    return { stat, tasks: null, categories: [], score: null };

  const categories = [...setting.categories].flatMap(([category, { size: count }]) => {
    const rate = own(given.categories, category);
    return rate === undefined ? [] : [{ category, count, score: unround(rate, count) }];
  });
  const everyTask = categories.flatMap(({ score, count }) => new Array<number>(count).fill(score));
  const pooled = sameStat(stat, "mean") && size > 0 && everyTask.length === size ? mean(everyTask) : null;
  const total = given.total === null ? null : unround(given.total, size);
  return { stat, tasks: null, categories, score: pooled ?? total };
}

/** A rate that is a whole count, rounded, becomes that count again. Otherwise rounding would break true ties. */
function exactRate(rate: number, count: number, precision: number | null): number {
  if (precision === null) return rate;
  const exact = Math.round(rate * count) / count;
  return Math.abs(exact - rate) <= precision / 2 + Number.EPSILON ? exact : rate;
}

function fromTasks(scores: Map<string, number>, { tasks, categories, summariser }: Setting) {
  const ours = [...scores].map(([task, score]) => summariser.constant(task, score));
  const against = (field: "baseline" | "reference") =>
    summariser.compare(
      ours,
      tasks.flatMap((task) => (task[field] === null ? [] : summariser.constant(task.task, task[field]))),
    );
  const noRuns =
    summariser.view.interval === "runs" &&
    noInterval("Its runs are not published, so none can be resampled.");
  return {
    ...(noRuns || summariser.summarise(ours)),
    versusBaseline: against("baseline"),
    versusReference: against("reference"),
    categories: categoryFigures(ours, categories, summariser).map((figure) => ({ ...figure, ...noRuns })),
  };
}
