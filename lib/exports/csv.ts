import Papa from "papaparse";
import { categoryFigure } from "@/lib/boards/filter";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { claimOf, withoutControls, withdrawnFrom, type ExportOptions } from "./wording";

type Cell = string | number | boolean | null | undefined;
type Columns = Record<string, (row: BoardEntry) => Cell>;

const columnsOf = (board: Board): Columns => ({
  rank: (row) => row.rank,
  entry: (row) => row.entry,
  lab: (row) => row.lab?.name,
  model: (row) => row.model,
  provenance: (row) => row.provenance,
  score: (row) => row.score,
  low: (row) => row.low,
  high: (row) => row.high,
  mean: (row) => row.mean,
  completion: (row) => row.completion,
  improvement_rate: (row) => row.improvementRate,
  rank_best: (row) => row.rankRange?.[0],
  rank_worst: (row) => row.rankRange?.[1],
  unranked: (row) => row.unranked,
  has_result: (row) => row.hasResult,
  runs: (row) => (row.aggregates ? null : row.runs),
  cost_usd: (row) => row.costUsd,
  hours: (row) => row.hours,
  track: (row) => row.track,
  budget_hours: (row) => row.budget.hours,
  budget_usd: (row) => row.budget.usd,
  hardware: (row) => row.budget.hardware,
  sandboxed: (row) => (row.provenance === "runner" ? row.sandboxed : null),
  date: (row) => row.date,
  source: (row) => row.source?.url ?? row.source?.label,
  claimed: (row) => claimOf(row, board)?.claimed,
  people: (row) => row.people !== null,
  stat: () => board.stat,
  interval_method: (row) => row.intervalMethod ?? board.interval.method,
  interval_unit: (row) => (row.intervalMethod === "wilson" ? "tasks" : board.interval.unit),
  interval_level: () => board.interval.level,
  interval_note: (row) => row.intervalNote,
  shown_as: () => board.unit,
  id: (row) => row.id,
});

const GRADING_COLUMNS: Columns = {
  model_judged: (row) => row.judges !== null,
  judges: (row) => row.judges?.join(", "),
  unaudited: (row) => row.unaudited,
  substitute_images: (row) => row.substitutes.map(({ wanted, used }) => `${wanted}=${used}`).join(", "),
};

const LEDGER_COLUMNS: Columns = {
  registered_runs: (row) => row.ledger?.registered,
  retries: (row) => row.ledger?.retries,
  lab_other_entries: (row) => row.ledger?.otherEntries,
  training_cutoff: (row) => row.cutoff?.date,
  trained_after: (row) => row.cutoff?.laterThan.join(", "),
  audited: (row) => row.review?.audited,
  disqualified_runs: (row) => row.review?.disqualified,
};

const categoryColumns = (category: string): Columns => ({
  category: (row) => categoryFigure(row, category)?.category,
  category_score: (row) => categoryFigure(row, category)?.score,
  category_low: (row) => categoryFigure(row, category)?.low,
  category_high: (row) => categoryFigure(row, category)?.high,
});

// Some spreadsheets trim a cell before they read it, and some take the full-width signs too.
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

const WRITING = {
  newline: "\n",
  escapeFormulae: FORMULA,
  // Where decimals take a comma, spreadsheets split lines at semicolons.
  quotes: (cell: Cell) => typeof cell === "string" && cell.includes(";"),
};

const printable = (cell: Cell) => (typeof cell === "string" ? withoutControls(cell) : cell);

/** One line a row, with every figure as the JSON has it: in full, and a fraction even where shown in percent. */
export function boardCsv(board: Board, { category }: ExportOptions = {}): string {
  // An old snapshot does not say how it was graded, which is not to say that no model judged it.
  const saysGrading = board.tasks.some((task) => Object.hasOwn(task, "judges"));
  const withdrawn = withdrawnFrom(board).length;
  // Programs read columns by their place, so new ones go last.
  const columns: Columns = {
    ...columnsOf(board),
    ...(category !== undefined && categoryColumns(category)),
    ...(saysGrading && { ...GRADING_COLUMNS, ...LEDGER_COLUMNS, board_withdrawn: () => withdrawn }),
  };
  const rows = board.entries.map((row) => Object.values(columns).map((cell) => printable(cell(row))));
  const text = `${Papa.unparse([Object.keys(columns), ...rows], WRITING)}\n`;
  // Excel needs the mark to read UTF-8. Plain ASCII goes without, as it trips simpler readers.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}
