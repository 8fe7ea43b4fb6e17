import type { ResultRun } from "@/lib/contracts/results";
import { compareText } from "@/lib/scoring";
import { joinRows, type RunRow } from "./table-run";

export type KeyedRunRow = RunRow & { task: string; run: string };

/** What most rows leave empty. */
type Extras = Omit<RunRow, "line" | "value">;

const NO_EXTRAS: Extras = { subtask: null, metric: null, status: null, costUsd: null, hours: null };

/** One entry's rows, kept by column: a large table's would take longer to hold as objects than to read. */
export class EntryRows {
  readonly #tasks: string[] = [];
  readonly #runs: string[] = [];
  readonly #lines: number[] = [];
  /** NaN for none, so that the list holds only numbers. */
  readonly #values: number[] = [];
  readonly #extras: Extras[] = [];
  #order: number[] | undefined;

  add({ line, task, run, value, subtask, metric, status, costUsd, hours }: KeyedRunRow): void {
    const last = this.#extras.at(-1) ?? NO_EXTRAS;
    const same =
      subtask === last.subtask &&
      metric === last.metric &&
      status === last.status &&
      costUsd === last.costUsd &&
      hours === last.hours;
    this.#extras.push(same ? last : { subtask, metric, status, costUsd, hours });
    this.#tasks.push(task);
    this.#runs.push(run);
    this.#lines.push(line);
    this.#values.push(value ?? NaN);
  }

  all(): KeyedRunRow[] {
    return this.#lines.map((_, at) => this.#row(at));
  }

  /** The runs by task and name, made anew. Null stands for one that has not ended. */
  join(entry: string, file: string): (ResultRun | null)[] {
    const order = (this.#order ??= this.#sort());
    const [tasks, names] = [this.#tasks, this.#runs];
    const runs = [];
    for (let first = 0, end = 1; first < order.length; first = end++) {
      const at = order[first]!;
      const task = tasks[at]!;
      const run = names[at]!;
      while (end < order.length && names[order[end]!] === run && tasks[order[end]!] === task) end++;
      const value = this.#values[at]!;
      const { subtask, metric, status, costUsd, hours } = this.#extras[at]!;
      if (end - first === 1 && !Number.isNaN(value) && (status === null || status === "graded")) {
        runs.push({
          task,
          run,
          status: "graded" as const,
          values: [{ subtask, metric, value }],
          costUsd,
          hours,
        });
      } else {
        const rows = order.slice(first, end).map((each) => this.#row(each));
        runs.push(joinRows(rows, entry, task, run, file));
      }
    }
    return runs;
  }

  /** A shorter name comes first, which puts run 2 before run 10. */
  #sort(): number[] {
    const [tasks, runs] = [this.#tasks, this.#runs];
    return tasks
      .map((_, at) => at)
      .sort((a, b) =>
        tasks[a] !== tasks[b]
          ? compareText(tasks[a]!, tasks[b]!)
          : runs[a]!.length - runs[b]!.length || compareText(runs[a]!, runs[b]!),
      );
  }

  #row(at: number): KeyedRunRow {
    const { subtask, metric, status, costUsd, hours } = this.#extras[at]!;
    const value = Number.isNaN(this.#values[at]) ? null : this.#values[at]!;
    const [line, task, run] = [this.#lines[at]!, this.#tasks[at]!, this.#runs[at]!];
    return { line, task, run, subtask, metric, value, status, costUsd, hours };
  }
}
