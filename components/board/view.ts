import type { Board } from "@/lib/contracts/api/boards";
import type { Stat } from "@/lib/scoring";
import { formatShare } from "../ui/format";
import { INTERVALS } from "./glossary";

/** A board's settings and lines, without its rows. */
export type BoardView = Omit<Board, "entries">;

/** The little of a board that a figure needs, to be printed and explained. */
export type Shown = Pick<Board, "stat" | "interval" | "unit">;

type Line = Board["baselines"][number];

export const statOf = (board: Pick<Board, "stat">) => board.stat as Stat;

/** The line to reach: what people achieved, or else the tasks' reference. */
export const lineToReach = ({ baselines }: BoardView) =>
  baselines.find(({ human }) => human) ?? baselines.find(({ kind }) => kind !== "baseline");

export const nameLine = ({ id, human, label }: Pick<Line, "id" | "human" | "label">) =>
  id === "reference" && human ? "Human result" : label;

export function nameInterval(
  { interval }: Pick<Board, "interval">,
  method: keyof typeof INTERVALS = interval.method,
): string {
  const unit = method === "wilson" ? "tasks" : interval.unit;
  return `${formatShare(interval.level)} interval, ${INTERVALS[method].name} over ${unit}`;
}

/** Comparisons resample tasks even where the board's own intervals resample runs. */
export function namePairedInterval({ interval }: Pick<Board, "interval">): string {
  const method = interval.method === "runs" ? "expanded" : interval.method;
  return nameInterval({ interval: { ...interval, method, unit: "tasks" } });
}

/** Carried along by links, so that the next page shows the number that was clicked. */
export const statQuery = ({ stat, interval }: Pick<Board, "stat" | "interval">) =>
  `stat=${stat}&interval=${interval.method}`;

export function entryAddress(board: Pick<Board, "stat" | "interval">, id: string, anchor?: string): string {
  return `/entries/${id}?${statQuery(board)}${anchor ? `#${anchor}` : ""}`;
}

export function compareAddress(board: Pick<Board, "benchmark" | "stat" | "interval">, ids: string[]): string {
  return `/benchmarks/${board.benchmark.slug}/compare?entries=${ids.join(",")}&${statQuery(board)}`;
}
