import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { OWN_SCORE, type Panel } from "@/lib/contracts/published";
import {
  aggregate,
  baselineScore,
  problemsOfTask,
  own,
  parseStat,
  referenceScore,
  statK,
  statLabel,
  type BoardRules,
  type Stat,
  type SubtaskRule,
} from "@/lib/scoring";
import { sameStat, scoreUnder } from "./claims";

export type BaselineLine = Board["baselines"][number];
type Result = Board["humanResults"][number];

const UNNAMED = {
  baseline: { kind: "baseline", label: "Baseline" },
  reference: { kind: "threshold", label: "Reference" },
} as const;

const coversExactly = ({ tasks }: Result, wanted: ReadonlySet<string>) =>
  tasks !== null && new Set(tasks).size === wanted.size && tasks.every((task) => wanted.has(task));

const takenWith = (result: Result, stat: string) => result.stat === null || sameStat(result.stat, stat);

function lineOf({ slug, kind, label, source, n, hours, tasks }: Result, score: number): BaselineLine {
  return { id: slug, kind, label, score, tasks: tasks ?? [], human: true, sources: [source], n, hours };
}

/** The lines that hold for exactly these tasks under this statistic, which need not be the board's. */
export function linesOver(board: Board, tasks: readonly string[], stat: Stat): BaselineLine[] {
  const wanted = new Set(tasks);
  const within = board.tasks.filter(({ task }) => wanted.has(task));
  if (within.length === 0) return [];
  const covers = { tasks: [...wanted] };

  const marks = (["baseline", "reference"] as const).flatMap((id): BaselineLine[] => {
    const values = within.flatMap((task) => (task[id] === null ? [] : [[task[id]]]));
    if (values.length < within.length) return [];
    const named = board.baselines.find((line) => line.id === id);
    const line = named ?? { id, ...UNNAMED[id], human: false, sources: [], n: null, hours: null };
    return [{ ...line, ...covers, score: aggregate(values, statK(stat) === null ? stat : "mean") }];
  });
  const results = board.humanResults
    .filter((each) => each.measure === OWN_SCORE && coversExactly(each, wanted) && takenWith(each, stat))
    .map((result) => lineOf(result, result.score));
  const people = board.baselines.flatMap((line): BaselineLine[] => {
    const row = line.kind === "timed-attempts" && board.entries.find(({ id }) => id === line.id);
    if (!row || (row.aggregates && within.length < board.tasks.length)) return [];
    const score = scoreUnder(stat, { ...row, tasks: row.tasks.filter(({ task }) => wanted.has(task)) });
    return score === null ? [] : [{ ...line, ...covers, score }];
  });
  return [...marks, ...results, ...people];
}

/** Why a human result may not be drawn beside the entries, even by its own measure. Null where it may. */
export function whyNotBeside(board: Board, result: Result): string | null {
  if (result.measure === OWN_SCORE) return result.apart;
  // With no tasks named it is a yardstick from elsewhere, held to the same measure.
  if (result.tasks !== null && !coversExactly(result, new Set(board.tasks.map(({ task }) => task)))) {
    return `It covers ${result.scope}, not all ${board.tasks.length} tasks.`;
  }
  if (takenWith(result, board.stat)) return null;
  return `It is a figure for ${statLabel(parseStat(result.stat!) ?? "mean")} only.`;
}

/** Whether a measure follows the statistic. If not, all its figures are published totals. */
const isRecomputed = ({ entries }: Board, measure: string) =>
  entries.some((row) => row.measures.some((each) => each.measure === measure && each.computed));

/** Finds a row's figure by one measure. A published mean is never set against the others' Best@k or median. */
export function figureOn(board: Board, measure: string) {
  const published = sameStat(board.stat, "mean") || !isRecomputed(board, measure);
  return (row: Pick<BoardEntry, "measures">) =>
    row.measures.find((each) => each.measure === measure && (each.computed || published));
}

/** The lines of one measure of a panel. Nothing that was taken by another measure is among them. */
export function linesOn(board: Board, measure: string): BaselineLine[] {
  if (measure === OWN_SCORE) return board.baselines;
  const { entries, humanResults } = board;
  const fixed = !isRecomputed(board, measure) && entries.some(figureOn(board, measure));
  const results = humanResults.flatMap((result) => {
    const score = result.measure === measure ? result.score : own(result.figures, measure)?.value;
    const apart = whyNotBeside(board, fixed ? { ...result, stat: null } : result);
    return score === undefined || apart ? [] : [lineOf(result, score)];
  });
  const people = board.baselines.flatMap((line) => {
    const row = entries.find(({ id }) => id === line.id);
    const figure = row && figureOn(board, measure)(row);
    return figure ? [{ ...line, score: figure.score }] : [];
  });
  return [...results, ...people];
}

/** The human results that have figures for a panel, but on other tasks or under another statistic than its entries. */
export function apartFrom(board: Board, { measures }: Panel) {
  return board.humanResults.flatMap((result) => {
    const figures = measures.flatMap(({ key, label }) => {
      const figure = own(result.figures, key);
      return figure ? [{ label, score: figure.value, spread: figure.spread }] : [];
    });
    const apart = result.measure === OWN_SCORE && result.apart !== null;
    return apart && figures.length > 0 ? [{ result, figures }] : [];
  });
}

/** What the baseline or the reference scores on one sub-task. Null unless it has every scored value there. */
export function subtaskMark(subtask: SubtaskRule, field: "baseline" | "reference", rules: BoardRules) {
  const alone = { slug: subtask.slug, subtasks: [{ ...subtask, primary: true }] };
  if (problemsOfTask(alone, rules).length > 0) return null;
  return (field === "baseline" ? baselineScore : referenceScore)(alone, rules);
}
