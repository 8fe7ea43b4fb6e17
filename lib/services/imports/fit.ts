import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import type { ImportedPaper } from "@/lib/contracts/papers";
import type { OutsideStatus, ResultEntry, ResultRun, Results } from "@/lib/contracts/results";
import { groupBy } from "@/lib/formats/results/figures";
import { formatCount, quote, quoteAll } from "@/lib/formats/wording";
import type { RawResults } from "@/lib/scoring";
import { pacer } from "../jobs/pace";
import { NameIndex } from "./names";
import { TaskSlots } from "./slots";
import type { ImportTarget } from "./target";

/** A run under the benchmark's own names, as it is stored. */
export interface FittedRun {
  task: string;
  key: string;
  status: OutsideStatus;
  /** Only the valid ones. */
  results: RawResults;
  costUsd: number | null;
  hours: number | null;
  paper?: ImportedPaper;
  tests?: ResultRun["tests"];
}

export type FittedEntry = Omit<ResultEntry, "runs"> & { runs: FittedRun[] };

export const runIdentity = ({ task, key }: Pick<FittedRun, "task" | "key">) => `${task}\n${key}`;

export const nameFittedRun = (entry: { name: string }, { task, key }: Pick<FittedRun, "task" | "key">) =>
  `Run ${quote(key)} of ${quote(entry.name)} on ${quote(task)}`;

export const taskIndex = (tasks: ImportTarget["benchmark"]["tasks"]) =>
  new NameIndex(tasks.map(({ slug, spec }) => new TaskSlots(slug, spec)));

export async function fitResults({ benchmark }: ImportTarget, results: Results) {
  const cells =
    results.entries.length * benchmark.tasks.reduce((sum, { spec }) => sum + spec.subtasks.length, 0);
  if (cells > IMPORT_LIMITS.cells) {
    throw new Refusal(
      "too-large",
      `Entries times the benchmark's sub-tasks may be at most ${formatCount(IMPORT_LIMITS.cells)} in one import, and here it is ${formatCount(cells)}. Import fewer entries at a time.`,
    );
  }
  const index = taskIndex(benchmark.tasks);
  const names = new Set(results.entries.flatMap(({ runs }) => runs.map(({ task }) => task)));
  const unknown = [...names].filter((name) => !index.find(name));
  if (unknown.length > 0) throw unknownTasks(benchmark.name, unknown, index);

  for (const entry of results.entries) refuseMergedTasks(entry, index);

  const derived = new Set<string>();
  let emptied = 0;
  const entries: FittedEntry[] = [];
  const pause = pacer();
  for (const entry of results.entries) {
    const seen = new Set<string>();
    const runs = entry.runs.map((given) => {
      const run = fitRun(entry, given, index.find(given.task)!, derived);
      if (seen.has(runIdentity(run)))
        throw new Refusal(
          "invalid",
          `${nameFittedRun(entry, run)} is given twice. Give each run its own name.`,
        );
      seen.add(runIdentity(run));
      if (run.status !== given.status) emptied++;
      return run;
    });
    entries.push({ ...entry, runs });
    await pause();
  }

  const notices = [
    derived.size > 0 &&
      `The values for ${quoteAll([...derived])} were not taken: the board works out a mean of other metrics itself.`,
    emptied > 0 && `Taken as failed, for having no valid value: ${counted(emptied, "run")}.`,
  ];
  return { entries, notices: notices.filter((notice) => notice !== false) };
}

function fitRun(entry: ResultEntry, given: ResultRun, task: TaskSlots, derived: Set<string>): FittedRun {
  const { costUsd, hours, paper, tests } = given;
  const named = { task: task.slug, key: given.run };
  const bySubtask = new Map<string, Map<string, number>>();
  let parts: string[] | null = null;
  for (const { value, ...names } of given.values) {
    // A run that left nothing is often written with no sub-task or metric at all.
    if (value === null && names.subtask === null && names.metric === null) continue;
    const { subtask, metric } = task.find(names.subtask, names.metric);
    if (value === null) continue;
    if (metric.meanOf) {
      derived.add(metric.slug);
      parts = metric.meanOf;
      continue;
    }
    const values = bySubtask.get(subtask.slug) ?? new Map<string, number>();
    if (values.has(metric.slug)) {
      throw new Refusal(
        "invalid",
        `${nameFittedRun(entry, named)} has two values for ${quote(metric.slug)} in ${quote(subtask.slug)}. Keep one.`,
      );
    }
    // The database has no −0, and the run must equal itself when it is read back.
    bySubtask.set(subtask.slug, values.set(metric.slug, value + 0));
  }

  const empty = bySubtask.size === 0 && given.status === "graded";
  if (empty && parts) {
    throw new Refusal(
      "invalid",
      `${nameFittedRun(entry, named)} has only a total, and totals are never taken on trust. Give the values of ${quoteAll(parts)}.`,
    );
  }
  const results = Object.fromEntries([...bySubtask].map(([slug, own]) => [slug, Object.fromEntries(own)]));
  return {
    ...named,
    status: empty ? "failed" : given.status,
    results,
    costUsd,
    hours,
    ...(paper && { paper }),
    ...(tests && { tests }),
  };
}

/** "quiz/1" and "exam/1" each fit a task "1", and are not runs of one task. */
function refuseMergedTasks({ name, runs }: ResultEntry, index: NameIndex<TaskSlots>): void {
  const prefixed = new Set(runs.map(({ task }) => task).filter((task) => task.includes("/")));
  for (const [slug, alike] of groupBy(prefixed, (task) => index.find(task)!.slug)) {
    if (alike.length === 1) continue;
    throw new Refusal(
      "invalid",
      `${quote(name)} has runs on ${quoteAll(alike)}, which would all count as the task ${quote(slug)}. Keep the one that is that task, or name them alike.`,
    );
  }
}

function unknownTasks(benchmark: string, names: string[], index: NameIndex<TaskSlots>): Refusal {
  const hints = names.slice(0, 5).flatMap((name) => {
    const nearest = index.nearest(name);
    return nearest ? [`to ${quote(name)} is ${quote(nearest)}`] : [];
  });
  const advice =
    hints.length > 0
      ? `The nearest ${hints.join(", and ")}`
      : `It has ${quoteAll(index.items.map(({ slug }) => slug))}`;
  return new Refusal(
    "invalid",
    `${benchmark} has no ${names.length === 1 ? "task" : "tasks"} ${quoteAll(names)}. ${advice}. Rename them, leave them out, or choose another benchmark.`,
  );
}
