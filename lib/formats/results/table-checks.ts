import { counted } from "@/lib/contracts/amounts";
import type { ResultRun } from "@/lib/contracts/results";
import { badLine } from "../table/layout";
import { quote, quoteAll } from "../wording";
import type { KeyedRunRow } from "./table-rows";
import type { RunRow } from "./table-run";

/** Counts what was assumed or left out. */
export class Assumptions {
  unfinished = 0;
  summaryTasks: string[] = [];
  #faults = 0;
  readonly #empty = { count: 0, line: 0 };
  readonly #overruled = { count: 0, line: 0 };

  constructor(readonly file: string) {}

  countRow({ value, status, line }: RunRow): void {
    const kind =
      status === null || status === "graded"
        ? value === null && this.#empty
        : (status === "failed" || status === "disqualified") && !!value && this.#overruled;
    if (kind && kind.count++ === 0) kind.line = line;
  }

  countRun(run: ResultRun | null): void {
    if (!run) this.unfinished++;
    else if (run.status === "infrastructure") this.#faults++;
  }

  notices(): string[] {
    const where = ({ count, line }: { count: number; line: number }) =>
      `(${count > 1 ? "first on " : ""}line ${line})`;
    const [empty, overruled] = [this.#empty, this.#overruled];
    return [
      empty.count > 0 &&
        `counted ${counted(empty.count, "empty or non-finite score")} as failed ${where(empty)}`,
      overruled.count > 0 &&
        `set aside ${counted(overruled.count, "score")} with the status failed or disqualified ${where(overruled)}`,
      this.#faults > 0 &&
        `left ${counted(this.#faults, "run")} with the status infrastructure out of the statistics`,
      this.unfinished > 0 && `left out ${counted(this.unfinished, "run")} still under way or cancelled`,
      this.summaryTasks.length > 0 &&
        `counted ${quoteAll(this.summaryTasks)} as a task like the others. If it sums them up, remove its rows`,
    ].flatMap((notice) => (notice ? `${this.file}: ${notice}.` : []));
  }
}

export const isSummary = (name: string) =>
  /^(mean|average|avg|median|total|overall|std|std ?dev|stdev|sd|std ?err|sem)\.?$/i.test(name);

/** Alone, a run named "mean" is all that is known of its task. Beside others it would be counted with them. */
export function refuseSummaryRuns(rows: Iterable<KeyedRunRow>, file: string): void {
  const firstOf = new Map<string, KeyedRunRow>();
  for (const row of rows) {
    const first = firstOf.get(row.task) ?? row;
    firstOf.set(row.task, first);
    const summary = first.run !== row.run && [first, row].find(({ run }) => isSummary(run));
    if (!summary) continue;
    throw badLine(
      file,
      summary.line,
      `the run ${quote(summary.run)} looks like a summary of the other runs of ${quote(row.task)}. Remove such rows, or rename it if it is a run.`,
    );
  }
}

interface FirstLines {
  named?: number;
  unnamed?: number;
}

/** A score with no sub-task or metric, among scores that have one, could be their total or one more of them. */
export class PartCheck {
  readonly #tasks = new Map<string, { subtasks: FirstLines; metrics: Map<string | null, FirstLines> }>();

  constructor(readonly file: string) {}

  check(task: string, { subtask, metric, value, status, line }: RunRow): void {
    if (value === null || (status !== null && status !== "graded")) return;
    let seen = this.#tasks.get(task);
    if (!seen) this.#tasks.set(task, (seen = { subtasks: {}, metrics: new Map() }));
    let metrics = seen.metrics.get(subtask);
    if (!metrics) seen.metrics.set(subtask, (metrics = {}));
    this.#note(seen.subtasks, subtask, line, "sub-task", task);
    this.#note(metrics, metric, line, "metric", task);
  }

  #note(first: FirstLines, name: string | null, line: number, part: string, task: string): void {
    if (name === null) first.unnamed ??= line;
    else first.named ??= line;
    if (first.named === undefined || first.unnamed === undefined) return;
    const problem = `this score for ${quote(task)} has no ${part}, while line ${first.named} has one`;
    throw badLine(
      this.file,
      first.unnamed,
      `${problem}. Name its ${part}, or remove the row if it is a total.`,
    );
  }
}
