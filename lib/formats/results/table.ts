import { Refusal } from "@/lib/contracts/errors";
import type { ReadResults, ResultEntry, ResultRun } from "@/lib/contracts/results";
import { compareText } from "@/lib/scoring";
import { countOf } from "../table/layout";
import { precisionOf } from "../table/numbers";
import { Sheet } from "../table/sheet";
import { quote } from "../wording";
import { PartCheck, Tally } from "./table-checks";
import { joinRows, readStatus, type RunRow } from "./table-run";

const LAYOUT = {
  kind: "A table of runs",
  columns: [
    "entry",
    "task",
    "run",
    "score",
    "subtask",
    "metric",
    "status",
    "cost_usd",
    "hours",
    "model",
    "claimed",
  ],
  required: ["entry", "task", "run", "score"],
  numeric: ["score", "cost_usd", "hours", "claimed"],
} as const;

type RunsSheet = Sheet<typeof LAYOUT.columns>;
type Row = RunRow & { task: string; run: string };

interface Draft {
  name: string;
  rows: Row[];
  model?: { value: string; line: number };
  claimed?: { value: number; line: number; precision: number };
}

/** Reads CSV, TSV or JSON rows of `entry, task, run, score`. The result does not depend on the rows' order. */
export function readTable(bytes: Uint8Array, name: string): ReadResults {
  const sheet: RunsSheet = new Sheet(bytes, name, LAYOUT);
  const tally = new Tally(sheet.file);
  const drafts = readDrafts(sheet, tally);
  const entries = drafts
    .map((draft) => finish(draft, sheet.file, tally))
    .filter(({ runs }) => runs.length > 0);
  if (entries.length === 0) {
    const why =
      drafts.length === 0
        ? "no rows of results"
        : `${countOf(tally.unfinished, "run")}, none of which has ended`;
    throw new Refusal("invalid", `${sheet.file} has ${why}.`);
  }
  return { results: { format: "table", entries }, notices: [...sheet.notices(), ...tally.notices()] };
}

function readDrafts(sheet: RunsSheet, tally: Tally): Draft[] {
  const entries = sheet.names("entry");
  const tasks = sheet.names("task");
  const runs = sheet.names("run");
  const subtasks = sheet.names("subtask");
  const metrics = sheet.names("metric");
  const models = sheet.names("model");
  const drafts = new Map<string, Draft>();

  const amount = (cell: string, column: "cost_usd" | "hours", line: number) => {
    const value = sheet.number(
      cell === "" || column === "hours" ? cell : cell.replace(/^\$\s*|\s*\$$/, ""),
      column,
      line,
    );
    if (value !== null && value < 0) throw sheet.bad(line, `the ${column} ${quote(cell)} is negative.`);
    return value;
  };
  const agree = <T>(draft: Draft, column: "model" | "claimed", value: T, line: number) => {
    const first = draft[column];
    if (!first || first.value === value) return;
    const problem = `the ${column} of ${quote(draft.name)} differs from line ${first.line}'s`;
    throw sheet.bad(line, `${problem}. An entry has one: make them agree, or give each its own entry name.`);
  };

  sheet.eachRow(
    ([entry, task, run, score, subtask, metric, statusCell, cost, hours, model, claimed], line) => {
      const name = entries.required(entry, line);
      let draft = drafts.get(name);
      if (!draft) drafts.set(name, (draft = { name, rows: [] }));

      const status = readStatus(statusCell, sheet.file, line);
      const row: Row = {
        line,
        task: tasks.required(task, line),
        // A spreadsheet or a data frame may write run 1 as 1.0.
        run: runs.required(run.endsWith("0") ? run.replace(/^(\d+)[.,]0+$/, "$1") : run, line),
        subtask: subtasks.optional(subtask, line),
        metric: metrics.optional(metric, line),
        value: sheet.number(score, "score", line, status !== null && status !== "graded"),
        status,
        costUsd: amount(cost, "cost_usd", line),
        hours: amount(hours, "hours", line),
      };
      draft.rows.push(row);
      tally.countRow(row);

      const modelName = models.optional(model, line);
      if (modelName !== null) {
        agree(draft, "model", modelName, line);
        draft.model ??= { value: modelName, line };
      }
      const total = sheet.number(claimed, "claimed", line);
      if (total !== null) {
        agree(draft, "claimed", total, line);
        const precision = precisionOf(sheet.spelled(claimed, "claimed", line)!);
        if (precision < (draft.claimed?.precision ?? Infinity))
          draft.claimed = { value: total, line, precision };
      }
    },
  );
  if (!subtasks.isEmpty || !metrics.isEmpty) {
    const parts = new PartCheck(sheet.file);
    for (const { rows } of drafts.values()) for (const row of rows) parts.check(row.task, row);
  }
  return [...drafts.values()].sort((a, b) => compareText(a.name, b.name));
}

/** Shorter first, which puts run 2 before run 10. */
const compareRuns = (a: Row, b: Row) =>
  a.task !== b.task ? compareText(a.task, b.task) : a.run.length - b.run.length || compareText(a.run, b.run);

function finish({ name, rows, model, claimed }: Draft, file: string, tally: Tally): ResultEntry {
  const runs: ResultRun[] = [];
  rows.sort(compareRuns);
  for (let first = 0, end = 1; first < rows.length; first = end++) {
    const { task, run } = rows[first]!;
    while (rows[end]?.run === run && rows[end]!.task === task) end++;
    const joined = joinRows(rows.slice(first, end), name, task, run, file);
    tally.countRun(joined);
    if (joined) runs.push(joined);
  }
  const claims = claimed ? [{ stat: "mean", score: claimed.value, precision: claimed.precision }] : [];
  return { name, model: model?.value ?? null, people: null, budget: null, date: null, claims, runs };
}
