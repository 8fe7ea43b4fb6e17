import { Refusal } from "@/lib/contracts/errors";
import type { ReferenceRow } from "@/lib/contracts/results";
import { compareText } from "@/lib/scoring";
import { readDirection, readPrimary } from "../table/choices";
import { Sheet } from "../table/sheet";
import { quote } from "../wording";
import { compareParts, describePart } from "./table-run";

const LAYOUT = {
  kind: "A reference table",
  columns: ["task", "reference", "subtask", "metric", "baseline", "direction", "primary", "cap"],
  required: ["task", "reference"],
  numeric: ["reference", "baseline", "cap"],
} as const;

const compareRows = (a: ReferenceRow, b: ReferenceRow) => compareText(a.task, b.task) || compareParts(a, b);

/** Reads CSV, TSV or JSON rows of `task, reference`. The result does not depend on the rows' order. */
export function readReferenceTable(
  bytes: Uint8Array,
  name: string,
): { rows: ReferenceRow[]; notices: string[] } {
  const sheet = new Sheet<typeof LAYOUT.columns>(bytes, name, LAYOUT);
  const tasks = sheet.names("task");
  const subtasks = sheet.names("subtask");
  const metrics = sheet.names("metric");
  const read: { row: ReferenceRow; line: number }[] = [];

  sheet.eachRow(([task, reference, subtask, metric, baseline, direction, primary, cap], line) => {
    const row: ReferenceRow = {
      task: tasks.required(task, line),
      subtask: subtasks.optional(subtask, line),
      metric: metrics.optional(metric, line),
      reference: sheet.number(reference, "reference", line),
      baseline: sheet.number(baseline, "baseline", line),
      direction: readDirection(sheet, direction, line) ?? "higher",
      primary: readPrimary(sheet, primary, line) ?? false,
      cap: sheet.number(cap, "cap", line),
    };
    if (row.cap !== null && row.cap <= 0)
      throw sheet.bad(line, `the cap must be above 0, not ${quote(cap)}.`);
    read.push({ row, line });
  });
  if (read.length === 0) throw new Refusal("invalid", `${sheet.file} has no rows of references.`);

  read.sort((a, b) => compareRows(a.row, b.row));
  read.forEach(({ row, line }, at) => {
    const before = read[at - 1];
    if (before && compareRows(before.row, row) === 0) {
      throw sheet.bad(
        line,
        `it repeats line ${before.line}: task ${quote(row.task)}${describePart(row)}. Remove one.`,
      );
    }
  });
  return { rows: read.map(({ row }) => row), notices: sheet.notices() };
}
