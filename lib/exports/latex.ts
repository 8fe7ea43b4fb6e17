import { categoryFigure } from "@/lib/boards/filter";
import { formatScore, NONE } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { latexText } from "./latex-text";
import {
  boardTitle,
  caveats,
  detailsOn,
  levelName,
  lineName,
  markedBounds,
  methodName,
  provenanceName,
  statName,
  type ExportOptions,
} from "./wording";

/** About as many characters as fit across a one-column article. */
const LINE_CHARS = 84;
/** A float cannot break, so a longer board becomes several tables. */
const LINES_A_PAGE = 36;

interface Column {
  head: string;
  cell: (row: BoardEntry) => string;
}

function figureColumns(board: Board, { category }: ExportOptions): Column[] {
  const figure = (head: string, of: (row: BoardEntry) => number | null): Column => ({
    head,
    cell: (row) => formatScore(of(row), board.unit),
  });
  return [
    figure(statName(board), (row) => row.score),
    { head: `${levelName(board)} interval`, cell: (row) => markedBounds(row, board.unit) },
    ...(board.stat === "mean" ? [] : [figure("Mean", (row) => row.mean)]),
    ...(category === undefined
      ? []
      : [figure(category, (row) => categoryFigure(row, category)?.score ?? null)]),
  ];
}

/** Under pdfTeX, a character of another script is spelled out as its code point. */
const lengthOf = (text: string) => text.replace(/[^\p{ASCII}\p{Script=Latin}]/gu, "U+000").length;

/** A box in the cell, since a `p` column cannot be ragged without another package. */
const nameCell = (name: string, share: number) =>
  lengthOf(name) > share * LINE_CHARS
    ? `\\parbox[t]{${share}\\linewidth}{\\raggedright ${latexText(name).replace(/\/|\\_/g, "$&\\allowbreak{}")}\\strut}`
    : latexText(name);

const provenanceCell = (row: BoardEntry) =>
  provenanceName(row).replace(/(.+,) (.+)/, "\\begin{tabular}[t]{@{}l@{}}$1\\\\$2\\end{tabular}");

const tableRow = (cells: string[]) => `    ${cells.join(" & ")} \\\\`;

function paginate(rows: { text: string; lines: number }[]): string[][] {
  const pages: string[][] = [[]];
  let used = 0;
  for (const { text, lines } of rows) {
    if (used > 0 && used + lines > LINES_A_PAGE) {
      pages.push([]);
      used = 0;
    }
    pages.at(-1)!.push(text);
    used += lines;
  }
  return pages;
}

/** A table for a paper. It needs booktabs and no other package. */
export function boardLatex(board: Board, options: ExportOptions = {}): string {
  const columns = figureColumns(board, options);
  // The share of the line that the figures leave for the names.
  const share = (66 - 10 * columns.length) / 100;
  const details = detailsOn(board);
  const rows = board.entries.map((row) => {
    const name = [row.entry, ...details(row)].join(" · ");
    const cells = [
      latexText(String(row.rank ?? NONE)),
      nameCell(row.unranked === null ? name : `${name}. Unranked: ${row.unranked}`, share),
      ...columns.map(({ cell }) => latexText(cell(row))),
      provenanceCell(row),
    ];
    const length = lengthOf(name) + (row.unranked?.length ?? 0);
    return { text: tableRow(cells), lines: Math.ceil(length / (share * LINE_CHARS)) };
  });
  const lines = board.baselines.map((line) =>
    tableRow([
      "",
      `\\itshape ${nameCell(lineName(line), share)}`,
      latexText(formatScore(line.score, board.unit)),
      ...columns.map(() => ""),
    ]),
  );
  const notes = caveats(board);
  const method = notes.some((note) => note.includes(methodName(board)))
    ? []
    : [`Interval method: ${methodName(board)}.`];
  const label = `${board.benchmark.slug}-${board.stat}`.replace(/[^a-z0-9]+/gi, "-");

  const tables = paginate(rows).map((page, index) => [
    ...(index > 0 ? ["\\clearpage"] : []),
    "\\begin{table}[tbp]",
    "  \\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}\\setlength{\\belowcaptionskip}{6pt}",
    index === 0
      ? `  \\caption{${latexText([`${boardTitle(board)}.`, ...method, ...notes].join(" "))}}\n  \\label{tab:${label}}`
      : `  \\caption{${latexText(boardTitle(board))} (continued).}`,
    `  \\begin{tabular}{@{}rl${"r".repeat(columns.length)}l@{}}`,
    "    \\toprule",
    tableRow(["Rank", "Entry", ...columns.map(({ head }) => latexText(head)), "Provenance"]),
    "    \\midrule",
    ...page,
    ...(lines.length > 0 ? ["    \\midrule", ...lines] : []),
    "    \\bottomrule",
    "  \\end{tabular}",
    "\\end{table}",
  ]);
  return ["% Needs \\usepackage{booktabs}", ...tables.flat(), ""].join("\n");
}
