import type { DataTask } from "@/lib/contracts/board-data";
import type { ReferenceRow, ResultRun } from "@/lib/contracts/results";
import { compareText, type RawResults } from "@/lib/scoring";

type Name = string | null;

const UNNAMED_SUBTASK = "main";
const UNNAMED_METRIC = "score";

/** By task, sub-task and metric: whether any run has a result there that counts. */
type Seen = Map<string, Map<Name, Map<Name, boolean>>>;

function partsOf(entries: readonly { runs: readonly ResultRun[] }[]): Seen {
  const tasks: Seen = new Map();
  for (const { runs } of entries) {
    for (const { task, status, values } of runs) {
      let subtasks = tasks.get(task);
      if (!subtasks) tasks.set(task, (subtasks = new Map<Name, Map<Name, boolean>>()));
      for (const { subtask, metric, value } of values) {
        let metrics = subtasks.get(subtask);
        if (!metrics) subtasks.set(subtask, (metrics = new Map<Name, boolean>()));
        if (!metrics.get(metric)) metrics.set(metric, status === "graded" && value !== null);
      }
    }
  }
  return tasks;
}

/**
 * The parts that runs or references name. A row with no name and no result, as a failed run has, adds none.
 * A result with no name belongs to the only part, where there is one, and is otherwise a part of its own.
 */
function namesOf(inRuns: Name[], inReferences: Name[], hasUnnamedResult: boolean, unnamed: string): string[] {
  const names = new Set([...inRuns, ...inReferences].filter((name) => name !== null));
  if (names.size === 0 || (hasUnnamedResult && names.size > 1)) names.add(unnamed);
  return [...names].sort(compareText);
}

function defineTask(slug: string, seen: Map<Name, Map<Name, boolean>>, rows: ReferenceRow[]): DataTask {
  const byPart = new Map(rows.map((row) => [JSON.stringify([row.subtask, row.metric]), row]));
  const rowAt = (subtask: Name, metric: Name) => byPart.get(JSON.stringify([subtask, metric]));
  const unnamed = [...(seen.get(null) ?? [])];
  const names = namesOf(
    [...seen.keys()],
    rows.map((row) => row.subtask),
    unnamed.some(([, has]) => has),
    UNNAMED_SUBTASK,
  );

  const subtasks = names.map((subtask) => {
    const takesUnnamed = names.length === 1 || subtask === UNNAMED_SUBTASK;
    const inRuns = [...(seen.get(subtask) ?? []), ...(takesUnnamed ? unnamed : [])];
    const own = rows.filter((row) => row.subtask === subtask || (takesUnnamed && row.subtask === null));
    const hasUnnamed = inRuns.some(([metric, has]) => metric === null && has);
    const metrics = namesOf(
      inRuns.map(([metric]) => metric),
      own.map((row) => row.metric),
      hasUnnamed,
      UNNAMED_METRIC,
    ).map((metric) => ({
      metric,
      row: rowAt(subtask, metric) ?? rowAt(subtask, null) ?? rowAt(null, metric) ?? rowAt(null, null),
    }));
    return {
      slug: subtask,
      primary: metrics.some(({ row }) => row?.primary),
      metrics: metrics.map(({ metric, row }) => ({
        slug: metric,
        direction: row?.direction ?? "higher",
        baseline: row?.baseline ?? null,
        reference: row?.reference ?? null,
        scored: true,
        cap: row?.cap ?? null,
        meanOf: null,
      })),
    };
  });
  if (!subtasks.some(({ primary }) => primary)) for (const subtask of subtasks) subtask.primary = true;
  return { slug, title: slug, category: null, baseline: null, reference: null, subtasks };
}

/**
 * The tasks that anyone ran, by name. A reference with no sub-task or metric serves all of its task's that have
 * none of their own. A part that only the references name is there too, and every run lacks it.
 */
export function defineTasks(
  results: { entries: readonly { runs: readonly ResultRun[] }[] },
  references: ReferenceRow[] | null,
): DataTask[] {
  const seen = partsOf(results.entries);
  const rows = new Map([...seen.keys()].sort(compareText).map((task) => [task, [] as ReferenceRow[]]));
  for (const row of references ?? []) rows.get(row.task)?.push(row);
  return [...rows].map(([task, own]) => defineTask(task, seen.get(task)!, own));
}

/** Plain assignment would take this name for an instruction. */
const define = <T>(record: Record<string, T>, value: T) =>
  Object.defineProperty(record, "__proto__", { value, enumerable: true, writable: true, configurable: true });

const only = <T>(parts: readonly T[] | undefined) => (parts?.length === 1 ? parts[0] : undefined);

/** A run's values under the names that `defineTasks` gave its task's parts. Null unless it was graded. */
export function rawResultsOf({ status, values }: ResultRun, { subtasks }: DataTask): RawResults | null {
  if (status !== "graded") return null;
  const results: RawResults = {};
  for (const { subtask, metric, value } of values) {
    if (value === null) continue;
    const slug = subtask ?? only(subtasks)?.slug ?? UNNAMED_SUBTASK;
    const part = only(subtasks) ?? subtasks.find((each) => each.slug === slug);
    const name = metric ?? only(part?.metrics)?.slug ?? UNNAMED_METRIC;
    const metrics = values.length > 1 && Object.hasOwn(results, slug) ? results[slug]! : {};
    if (name === "__proto__") define(metrics, value);
    else metrics[name] = value;
    if (slug === "__proto__") define(results, metrics);
    else results[slug] = metrics;
  }
  return results;
}
