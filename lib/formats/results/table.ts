import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import type { ReadResults, ResultEntry } from "@/lib/contracts/results";
import { compareText } from "@/lib/scoring";
import { precisionOf } from "../table/numbers";
import { Sheet } from "../table/sheet";
import { quote } from "../wording";
import { isSummary, PartCheck, refuseSummaryRuns, Assumptions } from "./table-checks";
import { EntryRows, type KeyedRunRow } from "./table-rows";
import { readStatus } from "./table-run";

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

interface Draft {
  name: string;
  rows: EntryRows;
  model?: { value: string; line: number };
  claimed?: { value: number; line: number; precision: number };
}

/**
 * Reads CSV, TSV or JSON rows of `entry, task, run, score`. The result does not depend on the rows' order.
 * An entry's `runs` are made each time they are asked for, so that a large table's are never all in memory.
 */
export function readTable(bytes: Uint8Array, name: string): ReadResults {
  const sheet: RunsSheet = new Sheet(bytes, name, LAYOUT);
  const tally = new Assumptions(sheet.file);
  const drafts = readDrafts(sheet, tally);
  const entries = drafts.flatMap((draft) => finish(draft, sheet.file, tally) ?? []);
  if (entries.length === 0) {
    const why =
      drafts.length === 0
        ? "no rows of results"
        : `${counted(tally.unfinished, "run")}, none of which has ended`;
    throw new Refusal("invalid", `${sheet.file} has ${why}.`);
  }
  return { results: { format: "table", entries }, notices: [...sheet.notices(), ...tally.notices()] };
}

function readDrafts(sheet: RunsSheet, tally: Assumptions): Draft[] {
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
      if (!draft) drafts.set(name, (draft = { name, rows: new EntryRows() }));

      const status = readStatus(statusCell, sheet.file, line);
      const row: KeyedRunRow = {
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
      draft.rows.add(row);
      tally.countRow(row);

      const modelName = models.optional(model, line);
      if (modelName !== null) {
        agree(draft, "model", modelName, line);
        draft.model ??= { value: modelName, line };
      }
      const total = sheet.number(claimed, "claimed", line);
      if (total !== null) {
        agree(draft, "claimed", total, line);
        const precision = Math.min(precisionOf(sheet.spelled(claimed, "claimed", line)!), coarsest(total));
        if (precision < (draft.claimed?.precision ?? Infinity))
          draft.claimed = { value: total, line, precision };
      }
    },
  );
  if (runs.all.some(isSummary))
    for (const { rows } of drafts.values()) refuseSummaryRuns(rows.all(), sheet.file);
  if (tasks.all.length > 1) tally.summaryTasks = tasks.all.filter(isSummary);
  if (!subtasks.isEmpty || !metrics.isEmpty) {
    const parts = new PartCheck(sheet.file);
    for (const { rows } of drafts.values()) for (const row of rows.all()) parts.check(row.task, row);
  }
  return [...drafts.values()].sort((a, b) => compareText(a.name, b.name));
}

/** A spreadsheet saves 1.00 as 1, which must not pass for anything from 0 to 2. */
const coarsest = (total: number) =>
  Math.abs(total) <= 1 ? 0.01 : 10 ** (Math.floor(Math.log10(Math.abs(total))) - 1);

/** Null for an entry none of whose runs has ended. */
function finish({ name, rows, model, claimed }: Draft, file: string, tally: Assumptions): ResultEntry | null {
  const joined = rows.join(name, file);
  for (const run of joined) tally.countRun(run);
  if (joined.every((run) => run === null)) return null;
  return {
    name,
    model: model?.value ?? null,
    people: null,
    budget: null,
    date: null,
    claims: claimed ? [{ stat: "mean", score: claimed.value, precision: claimed.precision }] : [],
    get runs() {
      return rows.join(name, file).filter((run) => run !== null);
    },
  };
}
