import { formatScore } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { figureColumns } from "./columns";
import { latexText } from "./latex-text";
import {
  boardTitle,
  caveats,
  detailsOn,
  lineName,
  methodName,
  provenanceName,
  type ExportOptions,
} from "./wording";

/** About as many characters as fit across a one-column article. */
const LINE_CHARS = 84;
/** A float cannot break, so a longer board becomes several tables. */
const LINES_A_PAGE = 36;

/** Under pdfTeX, a character of another script is spelled out as its code point. */
const lengthOf = (text: string) => text.replace(/[^\p{ASCII}\p{Script=Latin}]/gu, "U+000").length;

/** A box in the cell, since a `p` column cannot be ragged without another package. */
const nameCell = (name: string, share: number) =>
  lengthOf(name) > share * LINE_CHARS
    ? `\\parbox[t]{${share}\\linewidth}{\\raggedright ${latexText(name).replace(/\/|\\_|\w{16}(?=\w)/g, "$&\\allowbreak{}")}\\strut}`
    : latexText(name);

const provenanceCell = (row: BoardEntry) =>
  provenanceName(row).replace(/(.+,) (.+)/, "\\begin{tabular}[t]{@{}l@{}}$1\\\\$2\\end{tabular}");

const noteMark = (index: number) => `$^{${index + 1}}$`;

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

/** Why rows are unranked: each reason once, under the tables whose rows point to it. */
const footnotes = (reasons: string[], page: string[]) =>
  reasons.flatMap((reason, index) =>
    page.some((row) => row.trimStart().startsWith(`--${noteMark(index)}`))
      ? [`  \\par\\smallskip ${noteMark(index)}Unranked: ${latexText(reason)}`]
      : [],
  );

/** A table for a paper. It needs booktabs and no other package. */
export function boardLatex(board: Board, options: ExportOptions = {}): string {
  const columns = figureColumns(board, options);
  // The share of the line that the figures leave for the names.
  const share = (66 - 10 * columns.length) / 100;
  const details = detailsOn(board);
  const reasons = [...new Set(board.entries.flatMap(({ unranked }) => unranked ?? []))];
  const rows = board.entries.map((row) => {
    const name = [row.entry, ...details(row)].join(" · ");
    const cells = [
      row.unranked === null ? String(row.rank) : `--${noteMark(reasons.indexOf(row.unranked))}`,
      nameCell(name, share),
      ...columns.map(({ cell }) => latexText(cell(row))),
      provenanceCell(row),
    ];
    return {
      text: tableRow(cells),
      lines: Math.ceil(lengthOf(name) / (share * LINE_CHARS)) + Number(row.unranked !== null),
    };
  });
  const lines = board.baselines.map((line) =>
    tableRow([
      "",
      `\\itshape ${nameCell(lineName(line), share)}`,
      latexText(formatScore(line.score, board.unit)),
      ...columns.map(() => ""),
    ]),
  );
  const notes = caveats(board, options);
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
    ...footnotes(reasons, page),
    "\\end{table}",
  ]);
  return ["% Needs \\usepackage{booktabs}", ...tables.flat(), ""].join("\n");
}
