import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { MAX_K, parseStat, runsNeeded } from "@/lib/scoring";
import { scoreUnder } from "./claims";
import { linesOver, type BaselineLine } from "./views-lines";

export interface CurvePoint {
  k: number;
  score: number;
}

const LADDER = [1, 2, 3, 4, 5, 6, 7, 8, 10, 15, 20, 30, 50, MAX_K];

const kOf = (stat: string | null) => runsNeeded(parseStat(stat ?? "mean") ?? "mean");

/** The largest k for which a row has a figure. */
function reach({ aggregates, tasks }: BoardEntry): number {
  if (aggregates) return Math.max(0, ...aggregates.scores.map(({ stat }) => kOf(stat)));
  return tasks.reduce((least, { runScores }) => Math.min(least, runScores.length), MAX_K);
}

/** Every small k and some large ones, with each that a source gives. */
export function ksOf(rows: readonly BoardEntry[], { humanResults }: Board): number[] {
  const most = Math.max(1, ...rows.map(reach));
  const given = [...rows.flatMap((row) => row.aggregates?.scores ?? []), ...humanResults];
  const ks = new Set([...LADDER, most, ...given.map(({ stat }) => kOf(stat))]);
  return [...ks].filter((k) => k <= most).sort((a, b) => a - b);
}

/** A row with no runs has only the points that its source gives: nothing is interpolated. */
export function curveOf(row: BoardEntry, ks: readonly number[]): CurvePoint[] {
  return ks.flatMap((k) => {
    const score = scoreUnder(`best@${k}`, row);
    return score === null ? [] : [{ k, score }];
  });
}

/** What the curves are read against. `level` is true of a line that holds at every k; the rest hold only at their points. */
export function curveLines(board: Board, ks: readonly number[]) {
  const tasks = board.tasks.map(({ task }) => task);
  const found = new Map<string, { line: BaselineLine; points: CurvePoint[]; level: boolean }>();
  for (const k of ks) {
    for (const line of linesOver(board, tasks, `best@${k}`)) {
      const level =
        line.id === "baseline" ||
        line.id === "reference" ||
        board.humanResults.some(({ slug, stat }) => slug === line.id && stat === null);
      if (!found.has(line.id)) found.set(line.id, { line, points: [], level });
      found.get(line.id)!.points.push({ k, score: line.score });
    }
  }
  return [...found.values()];
}
