import { formatCount } from "@/lib/contracts/amounts";
import type { BoardData, DataEntry, DataRun, DataTask } from "@/lib/contracts/board-data";
import { Refusal } from "@/lib/contracts/errors";
import { NOTHING_PUBLISHED } from "@/lib/contracts/constants";
import type { ReferenceRow, ResultEntry, ResultRun, Results } from "@/lib/contracts/results";
import { aggregate, type BoardRules, compareText, parseStat, runsNeeded, TaskScorer } from "@/lib/scoring";
import { defineTasks, rawResultsOf } from "./from-results-tasks";

/** Every entry has a cell for every sub-task, and every run a value for every metric, given or not. */
const MAX_CELLS = 2_000_000;
const MAX_VALUES = 20_000_000;

const RAW: BoardRules = { normalization: "none", floor: null };

const counts = (run: ResultRun) => run.status !== "infrastructure";

/** What an entry's own runs give on the raw scale, over the tasks that it ran. Null if they are too few. */
export function recomputeClaim(name: string, runs: readonly ResultRun[]): number | null {
  const stat = parseStat(name);
  const counted = runs.filter(counts);
  if (stat === null || counted.length === 0) return null;
  const tasks = new Map(
    defineTasks({ entries: [{ runs: counted }] }, null).map((task) => [
      task.slug,
      { task, scorer: new TaskScorer(task, RAW), scores: [] as number[] },
    ]),
  );
  for (const run of counted) {
    const { task, scorer, scores } = tasks.get(run.task)!;
    scores.push(scorer.score(rawResultsOf(run, task)).score);
  }
  const scores = [...tasks.values()].map((task) => task.scores);
  return scores.every(({ length }) => length >= runsNeeded(stat)) ? aggregate(scores, stat) : null;
}

/** A board's data from results alone, with no portal. */
export function boardDataOf(
  results: Results,
  references: ReferenceRow[] | null,
  rules: BoardRules,
): BoardData {
  const tasks = defineTasks(results, references);
  if (rules.normalization !== "none") checkReferences(tasks, references ?? []);
  const bySlug = new Map(tasks.map((task) => [task.slug, task]));
  checkSize(results, bySlug);
  return {
    benchmark: { slug: "results", name: "Results", edition: 1 },
    rules,
    about: NOTHING_PUBLISHED,
    tracks: [],
    tasks,
    entries: results.entries.map((entry) => entryOf(entry, bySlug)).sort((a, b) => compareText(a.id, b.id)),
  };
}

function checkReferences(tasks: readonly DataTask[], references: readonly ReferenceRow[]): void {
  const covered = new Set(references.map((row) => row.task));
  const lacking = tasks.filter(({ slug }) => !covered.has(slug)).map(({ slug }) => `"${slug}"`);
  if (lacking.length === 0) return;
  const more = lacking.length > 5 ? ` and ${formatCount(lacking.length - 5)} more` : "";
  const which = `${lacking.length > 1 ? "tasks" : "task"} ${lacking.slice(0, 5).join(", ")}${more}`;
  throw new Refusal(
    "invalid",
    `The reference table has no row for the ${which}. Add one, spelled as in the results.`,
  );
}

function checkSize({ entries }: Results, tasks: Map<string, DataTask>): void {
  let cells = 0;
  const metrics = new Map<string, number>();
  for (const { slug, subtasks } of tasks.values()) {
    cells += entries.length * subtasks.length;
    metrics.set(
      slug,
      subtasks.reduce((sum, subtask) => sum + subtask.metrics.length, 0),
    );
  }
  let values = 0;
  // Where every task has one metric, no run gains a value that it did not come with.
  if ([...metrics.values()].some((count) => count > 1)) {
    for (const { runs } of entries) for (const { task } of runs) values += metrics.get(task)!;
  }
  const refuse = (what: string, count: number, limit: number) => {
    if (count <= limit) return;
    const fix =
      "Check that every entry names its tasks, sub-tasks and metrics alike, or score fewer at once.";
    throw new Refusal(
      "too-large",
      `${what} come to ${formatCount(count)}; the limit is ${formatCount(limit)}. ${fix}`,
    );
  };
  refuse("Entries times sub-tasks", cells, MAX_CELLS);
  refuse("Runs times their tasks' metrics", values, MAX_VALUES);
}

function entryOf(entry: ResultEntry, tasks: Map<string, DataTask>): DataEntry {
  const { name, model, people, budget, date, claims } = entry;
  return {
    id: encodeURIComponent(name) + (model === null ? "" : `/${encodeURIComponent(model)}`),
    name,
    lab: null,
    model,
    track: null,
    provenance: "self-reported",
    sandboxed: false,
    updatedAt: null,
    pending: null,
    outside: {
      source: null,
      date,
      budget,
      people: people && { n: people.n, vouched: false },
      claims: claims.map((claim) => ({
        ...claim,
        spread: null,
        recomputed: recomputeClaim(claim.stat, entry.runs),
      })),
      reported: null,
      figures: {},
      notes: [],
    },
    // Made when asked for, as holding all of a large table's runs takes longer than scoring them.
    get runs() {
      return entry.runs.filter(counts).map((run) => {
        const data: DataRun = { task: run.task, results: rawResultsOf(run, tasks.get(run.task)!) };
        if (run.costUsd !== null) data.costUsd = run.costUsd;
        if (run.hours !== null) data.hours = run.hours;
        if (run.tests) data.tests = run.tests;
        return data;
      });
    },
  };
}
