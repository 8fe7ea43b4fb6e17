import { categoryFigure } from "@/lib/boards/filter";
import { formatScore } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { categoryName, levelName, markedBounds, statName, type ExportOptions } from "./wording";

interface Column {
  head: string;
  cell: (row: BoardEntry) => string;
}

/** The figures that a printed row has beside its name. */
export function figureColumns(board: Board, options: ExportOptions): Column[] {
  const figure = (head: string, of: (row: BoardEntry) => number | null): Column => ({
    head,
    cell: (row) => formatScore(of(row), board.unit),
  });
  const category = categoryName(board, options);
  return [
    figure(statName(board), (row) => row.score),
    { head: `${levelName(board)} interval`, cell: (row) => markedBounds(row, board.unit) },
    ...(board.stat === "mean" ? [] : [figure("Mean", (row) => row.mean)]),
    ...(category === undefined
      ? []
      : [figure(category, (row) => categoryFigure(row, category)?.score ?? null)]),
  ];
}
