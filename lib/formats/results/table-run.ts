import { OUTSIDE_STATUSES } from "@/lib/contracts/constants";
import type { OutsideStatus, ResultRun } from "@/lib/contracts/results";
import { RUN_STATUSES, type RunStatus } from "@/lib/contracts/status";
import { compareText } from "@/lib/scoring";
import { badLine } from "../table/layout";
import { quote } from "../wording";

/** A row of a table of runs, less the names of its run. */
export interface RunRow {
  line: number;
  subtask: string | null;
  metric: string | null;
  value: number | null;
  status: RunStatus | null;
  costUsd: number | null;
  hours: number | null;
}

export function readStatus(cell: string, file: string, line: number): RunStatus | null {
  if (cell === "") return null;
  const name = cell.toLowerCase().replace(/^canceled$/, "cancelled");
  const status = RUN_STATUSES.find((known) => known === name);
  if (status) return status;
  throw badLine(
    file,
    line,
    `${quote(cell)} is not a status. Use ${OUTSIDE_STATUSES.join(", ")}, or leave it empty.`,
  );
}

export const compareParts = (a: Pick<RunRow, "subtask" | "metric">, b: Pick<RunRow, "subtask" | "metric">) =>
  compareText(a.subtask ?? "", b.subtask ?? "") || compareText(a.metric ?? "", b.metric ?? "");

export const describePart = ({ subtask, metric }: Pick<RunRow, "subtask" | "metric">) =>
  (subtask === null ? "" : `, sub-task ${quote(subtask)}`) +
  (metric === null ? "" : `, metric ${quote(metric)}`);

/** One part of a run can fail while another is graded. Any other status is the whole run's. */
const wholeStatus = ({ status }: RunRow) => (status === "failed" ? "graded" : status);

const AGREED = [
  { column: "status", of: wholeStatus, fix: "A run has one status." },
  {
    column: "cost_usd",
    of: (row: RunRow) => row.costUsd,
    fix: "Give the run's total, once or on every row.",
  },
  { column: "hours", of: (row: RunRow) => row.hours, fix: "Give the run's total, once or on every row." },
];

function checkRows(rows: RunRow[], name: string, file: string): void {
  rows.forEach((row, at) => {
    const before = rows[at - 1];
    if (before && compareParts(before, row) === 0) {
      throw badLine(
        file,
        row.line,
        `it repeats line ${before.line}: ${name}${describePart(row)}. Remove one, or give it another run.`,
      );
    }
  });
  for (const { column, of, fix } of AGREED) {
    const [first, ...rest] = rows.filter((row) => of(row) !== null);
    const other = rest.find((row) => of(row) !== of(first!));
    if (other)
      throw badLine(
        file,
        other.line,
        `its ${column} differs from line ${first!.line}'s, for ${name}. ${fix}`,
      );
  }
}

const hasEnded = (status: RunStatus): status is OutsideStatus =>
  (OUTSIDE_STATUSES as readonly string[]).includes(status);

/** Null for one that is no run yet: under way, or cancelled before it began. */
export function joinRows(
  rows: RunRow[],
  entry: string,
  task: string,
  run: string,
  file: string,
): ResultRun | null {
  if (rows.length > 1) {
    checkRows(rows.sort(compareParts), `entry ${quote(entry)}, task ${quote(task)}, run ${quote(run)}`, file);
  }
  let stated: RunStatus | null = null;
  let costUsd = null;
  let hours = null;
  for (const row of rows) {
    stated ??= wholeStatus(row);
    costUsd ??= row.costUsd;
    hours ??= row.hours;
  }
  const values = rows.map(({ subtask, metric, value, status }) => ({
    subtask,
    metric,
    value: status === "failed" ? null : value,
  }));
  if (stated === null || stated === "graded")
    stated = values.some(({ value }) => value !== null) ? "graded" : "failed";
  return hasEnded(stated) ? { task, run, status: stated, values, costUsd, hours } : null;
}
