import { categoryFigure, filterRows } from "@/lib/boards/filter";
import { gradingNotes } from "@/lib/boards/grading";
import { labelsOf } from "@/lib/boards/labels";
import type { BaselineLine } from "@/lib/boards/views-lines";
import type { BenchmarkView, Board, BoardEntry } from "@/lib/contracts/api/boards";
import { statK, statLabel, type Stat } from "@/lib/scoring";
import { readFilter } from "../board/query";
import { entryAddress, nameLine, statOf, statQuery } from "../board/view";
import { changeQuery, type QueryChange } from "../ui/query-change";

export interface LabelledEntry extends BoardEntry {
  label: string;
  href: string;
}

/** What every view is drawn from. */
export interface Scope {
  benchmark: BenchmarkView;
  /** Unfiltered. */
  board: Board;
  /** Those that the address keeps, in its order. */
  rows: LabelledEntry[];
  query: URLSearchParams;
  /** This page's address with some parameters changed. */
  address: (change: QueryChange) => string;
}

export const searchOf = (search: Record<string, string | string[] | undefined>) =>
  new URLSearchParams(
    Object.entries(search).flatMap(([name, values = []]) => [values].flat().map((value) => [name, value])),
  );

export function addressFrom(query: URLSearchParams): Scope["address"] {
  return (change) => `?${changeQuery(query, change)}`;
}

export function scopeOf(benchmark: BenchmarkView, board: Board, query: URLSearchParams): Scope {
  const labels = labelsOf(board.entries);
  const rows = filterRows(board.entries, readFilter(query)).map((row) => ({
    ...row,
    label: labels.get(row.id)!,
    href: entryAddress(board, row.id),
  }));
  return { benchmark, board, rows, query, address: addressFrom(query) };
}

/** A chosen category narrows the views that go task by task. */
export function tasksOf({ board, query }: Scope): Board["tasks"] {
  const categories = board.tasks.flatMap(({ category }) => (category === null ? [] : { category }));
  const chosen = categoryFigure({ categories }, readFilter(query).category);
  const within = board.tasks.filter(({ category }) => category === chosen?.category);
  return within.length > 0 ? within : board.tasks;
}

export const taskAddress = (board: Pick<Board, "stat" | "interval">, entry: string, task: string) =>
  `/entries/${entry}/tasks/${encodeURIComponent(task)}?${statQuery(board)}`;

/** The median and the IQM are taken over tasks. Within one task, the figure is the mean of its runs. */
export const taskStatOf = (board: Pick<Board, "stat">): Stat =>
  statK(statOf(board)) ? statOf(board) : "mean";

export const scoreLabel = (board: Pick<Board, "stat">) => statLabel(statOf(board));

export const named = (lines: BaselineLine[]) => lines.map((line) => ({ ...line, label: nameLine(line) }));

/** For a saved chart: its board, and whatever narrowed it. */
export function captionOf({ benchmark, board, rows }: Scope, what: string): string {
  const track = benchmark.tracks.find(({ slug }) => slug === board.track);
  const kept =
    rows.length < board.entries.length && `filtered to ${rows.length} of ${board.entries.length} entries`;
  return `${[benchmark.name, track && `track ${track.name}`, kept].filter(Boolean).join(", ")}. ${[what, ...gradingNotes(board)].join(" ")}`;
}
