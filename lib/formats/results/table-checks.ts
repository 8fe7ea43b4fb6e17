import type { ResultRun } from "@/lib/contracts/results";
import { badLine, countOf } from "../table/layout";
import { quote } from "../wording";
import type { RunRow } from "./table-run";

/** Counts what was assumed or left out. */
export class Tally {
  unfinished = 0;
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
        `counted ${countOf(empty.count, "empty or non-finite score")} as failed ${where(empty)}`,
      overruled.count > 0 &&
        `set aside ${countOf(overruled.count, "score")} with the status failed or disqualified ${where(overruled)}`,
      this.#faults > 0 &&
        `left ${countOf(this.#faults, "run")} with the status infrastructure out of the statistics`,
      this.unfinished > 0 && `left out ${countOf(this.unfinished, "run")} still under way or cancelled`,
    ].flatMap((notice) => (notice ? `${this.file}: ${notice}.` : []));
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
