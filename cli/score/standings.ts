import { formatHours, formatRankRange, formatScore, formatUsd, modelBeside, NONE } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { levelName, markedBounds, statName } from "@/lib/exports/wording";
import { plain } from "../terminal/plain";
import { table, widthOf } from "../terminal/table";

const GAP = 2;
const LEAST_NAME_WIDTH = 20;

interface Column {
  title: string;
  cells: string[];
  text: boolean;
  /** On a narrow terminal, the highest goes first. 0 always stays. */
  spare: number;
}

const VERDICTS = { ahead: "ahead", behind: "behind", "cannot be told apart": "unclear" };

function columnsOf(board: Board): Column[] {
  const column = (
    title: string,
    spare: number,
    cell: (row: BoardEntry) => string,
    text = false,
  ): Column[] => {
    const cells = board.entries.map((row) => plain(cell(row)));
    return spare > 0 && cells.every((each) => each === NONE) ? [] : [{ title, cells, text, spare }];
  };
  const verdict = (side: BoardEntry["versusBaseline"]) => (side?.verdict ? VERDICTS[side.verdict] : NONE);
  const share = (value: number | null) => formatScore(value, "percent");
  const anyBounds = board.entries.some(({ low }) => low !== null);
  return [
    ...column("Rank", 0, ({ rank }) => String(rank ?? NONE)),
    ...column("Range", 1, ({ rankRange }) => (rankRange && anyBounds ? formatRankRange(rankRange) : NONE)),
    ...column("Entry", 0, ({ entry }) => entry, true),
    ...column("Model", 8, ({ entry, model }) => modelBeside(entry, model) ?? NONE, true),
    ...column(statName(board), 0, ({ score }) => formatScore(score)),
    ...(anyBounds
      ? column(`${levelName(board)} interval`, 0, (row) => markedBounds(row, "score"), true)
      : []),
    ...(board.stat === "mean"
      ? []
      : column("Mean", board.stat.startsWith("best@") ? 0 : 3, ({ mean }) => formatScore(mean))),
    ...column("Complete", 2, ({ completion }) => share(completion)),
    ...column("Improved", 7, ({ improvementRate }) => share(improvementRate)),
    ...column("vs baseline", 5, ({ versusBaseline }) => verdict(versusBaseline), true),
    ...column("vs reference", 4, ({ versusReference }) => verdict(versusReference), true),
    ...column("Runs", 6, ({ runs }) => String(runs)),
    ...column("Cost/run", 9, ({ costUsd }) => formatUsd(costUsd)),
    ...column("Time/run", 10, ({ hours }) => formatHours(hours)),
  ];
}

/** Breaks after a space where it can. Names that are alike mostly differ at their ends, so none is cut short. */
function fold(name: string, width: number): string[] {
  if (widthOf(name) <= width) return [name];
  const lines = [""];
  for (const word of name.split(/(?<=[ /_-])/)) {
    for (const piece of widthOf(word) <= width ? [word] : word) {
      if (widthOf((lines.at(-1) + piece).trimEnd()) > width) lines.push("");
      lines[lines.length - 1] += piece;
    }
  }
  return lines.map((line) => line.trim());
}

/** The table's lines within `width`, and the titles of the columns that did and did not fit. */
export function standings(
  board: Board,
  width: number,
): { lines: string[]; shown: string[]; hidden: string[] } {
  const all = columnsOf(board).map((column) => ({
    ...column,
    width: column.cells.reduce((most, cell) => Math.max(most, widthOf(cell)), column.title.length),
  }));
  const names = all.find(({ title }) => title === "Entry")!;
  let shown = all;
  const nameRoom = () =>
    shown.reduce((room, column) => (column === names ? room : room - column.width - GAP), width);
  const wanted = Math.min(names.width, Math.max(LEAST_NAME_WIDTH, width / 4));
  for (const column of all.toSorted((a, b) => b.spare - a.spare)) {
    if (column.spare > 0 && nameRoom() < wanted) shown = shown.filter((other) => other !== column);
  }

  const room = Math.max(nameRoom(), names.title.length);
  const rows = board.entries.flatMap((_, at) =>
    fold(names.cells[at]!, room).map((part, line) =>
      shown.map((column) => (column === names ? part : line === 0 ? column.cells[at]! : "")),
    ),
  );
  return {
    lines: table([shown.map(({ title }) => title), ...rows], (column) => !shown[column]!.text),
    shown: shown.map(({ title }) => title),
    hidden: all.filter((column) => !shown.includes(column)).map(({ title }) => title),
  };
}
