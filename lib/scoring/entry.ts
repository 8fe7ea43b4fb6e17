import { ScoringError } from "./errors";
import type { TaskScorer } from "./run";
import { bestAtK, mean, runsNeeded } from "./statistics";
import type { EntryToScore, BoardSubtask, BoardTask, RunScore, Stat } from "./types";
import { statLabel } from "./view";

export interface ScoredTask {
  scorer: TaskScorer;
  runs: RunScore[];
}

/** Gives what scores an entry's runs, and groups them in the order of the board's tasks. */
export function entryScorer(scorers: readonly TaskScorer[]): (entry: EntryToScore) => ScoredTask[] {
  const places = new Map(scorers.map(({ task }, place) => [task.slug, place]));
  return (entry) => {
    const tasks = scorers.map((scorer): ScoredTask => ({ scorer, runs: [] }));
    for (const { task, results, tests } of entry.runs) {
      const place = places.get(task);
      if (place === undefined)
        throw new ScoringError(`"${entry.name}" has a run on "${task}", which is not on this board.`);
      const scored = tasks[place]!;
      scored.runs.push(scored.scorer.score(results, tests));
    }
    return tasks;
  };
}

const meanOrNull = (values: readonly number[]) => (values.length > 0 ? mean(values) : null);

/** A run that lacks a test has not passed it, nor has one that failed any test of that name. */
function testRows(runs: readonly RunScore[]): BoardSubtask[] {
  const passes = new Map<string, number>();
  for (const { tests = [] } of runs) {
    const verdicts = new Map<string, boolean>();
    for (const { name, passed } of tests) verdicts.set(name, passed && verdicts.get(name) !== false);
    for (const [name, passed] of verdicts) passes.set(name, (passes.get(name) ?? 0) + Number(passed));
  }
  // By name, as the order of the runs must not show.
  return [...passes.keys()].sort().map((subtask) => ({
    ...{ subtask, primary: false, completion: passes.get(subtask)! / runs.length, score: null },
    test: true,
  }));
}

/** `k` is that of Best@k, and 1 under the other statistics. */
export function summariseTask({ scorer, runs }: ScoredTask, k: number): BoardTask {
  const runScores = runs.map((run) => run.score);
  const score = bestAtK(runScores, k);
  const completion = meanOrNull(runs.map((run) => run.completion));
  const subtasks = scorer.subtasks.map(({ rule, primary }, index): BoardSubtask => {
    if (scorer.subtasks.length === 1) return { subtask: rule.slug, primary, completion, score };
    const scores = runs.map((run) => run.subtasks[index]!.score).filter((each) => each !== null);
    return {
      subtask: rule.slug,
      primary,
      completion: meanOrNull(runs.map((run) => Number(run.subtasks[index]!.complete))),
      score: bestAtK(scores, k),
    };
  });
  if (runs.some((run) => run.tests)) subtasks.push(...testRows(runs));
  return { task: scorer.task.slug, score, mean: meanOrNull(runScores), completion, runScores, subtasks };
}

/** All null for an entry that lacks a task, which could otherwise gain by skipping the hard ones. */
export function secondaryFigures(scored: readonly ScoredTask[], tasks: readonly BoardTask[]) {
  if (scored.some(({ runs }) => runs.length === 0)) {
    return { mean: null, completion: null, improvementRate: null };
  }
  let withBaseline = 0;
  let improved = 0;
  for (const { scorer, runs } of scored) {
    if (scorer.baseline === null) continue;
    withBaseline += runs.length;
    for (const run of runs) if (run.improved) improved++;
  }
  return {
    mean: meanOrNull(tasks.map((task) => task.mean!)),
    completion: meanOrNull(tasks.map((task) => task.completion!)),
    improvementRate: withBaseline > 0 ? improved / withBaseline : null,
  };
}

export function whyUnranked(tasks: readonly BoardTask[], stat: Stat): string | null {
  const which = (some: BoardTask[]) =>
    some.length === 1 ? some[0]!.task : `${some.length} of the ${tasks.length} tasks`;
  if (tasks.length === 0) return "This board has no tasks yet.";
  const absent = tasks.filter((task) => task.runScores.length === 0);
  if (absent.length === tasks.length) return "No runs count yet.";
  if (absent.length > 0) return `No runs on ${which(absent)}.`;
  const short = tasks.filter((task) => task.score === null);
  if (short.length === 0) return null;
  return `${statLabel(stat)} needs ${runsNeeded(stat)} runs a task; it has fewer on ${which(short)}.`;
}
