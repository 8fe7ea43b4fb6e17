import { ScoringError } from "./errors";
import type { Stat } from "./types";
import { statK } from "./view";

export type RunsByTask = readonly (readonly number[])[];

/** Most lists are one task's runs. For so few, making an array or starting the built-in sort takes longer than sorting. */
const SHORT_LISTS = Array.from({ length: 13 }, (_, length) => new Float64Array(length));

/** Floating-point sums depend on their order, so everything here adds in ascending order. The next call may overwrite the list. */
function inOrder(values: readonly number[]): Float64Array {
  if (values.length === 0) throw new ScoringError("There are no scores to summarise.");
  const short = SHORT_LISTS[values.length];
  const sorted = short ?? new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if (!Number.isFinite(value)) throw new ScoringError(`A score must be a finite number, not ${value}.`);
    let at = i;
    for (; short && at > 0 && sorted[at - 1]! > value; at--) sorted[at] = sorted[at - 1]!;
    sorted[at] = value;
  }
  return short ?? sorted.sort();
}

export const ascending = (values: readonly number[]): number[] => [...inOrder(values)];

/** Rounding can carry an average just past its inputs. Adding 0 turns -0 into 0. */
export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most) + 0;
}

export function mean(values: readonly number[]): number {
  if (values.length === 1 && Number.isFinite(values[0])) return values[0]! + 0;
  const sorted = inOrder(values);
  let total = 0;
  for (let i = 0; i < sorted.length; i++) total += sorted[i]!;
  const average = Number.isFinite(total)
    ? total / sorted.length
    : sorted.reduce((sum, value) => sum + value / sorted.length, 0);
  return clamp(average, sorted[0]!, sorted[sorted.length - 1]!);
}

export function median(values: readonly number[]): number {
  const sorted = inOrder(values);
  return mean([sorted[(sorted.length - 1) >> 1]!, sorted[sorted.length >> 1]!]);
}

/** The expected maximum of k of the scores, drawn without replacement; null with fewer than k. */
export function bestAtK(scores: readonly number[], k: number): number | null {
  if (!Number.isInteger(k) || k < 1) throw new ScoringError(`k must be a whole number from 1, not ${k}.`);
  if (scores.length < k) return null;
  if (k === 1) return mean(scores);
  const sorted = inOrder(scores);
  // Each weight C(i, k-1) / C(n, k) comes from the one above it, as the coefficients themselves overflow.
  let weight = k / sorted.length;
  let total = 0;
  for (let i = sorted.length - 1; i >= k - 1; i--) {
    total += weight * sorted[i]!;
    weight *= (i - k + 1) / i;
  }
  return clamp(total, sorted[k - 1]!, sorted[sorted.length - 1]!);
}

/** The interquartile mean of all runs, with every task weighing the same however many runs it has. */
export function iqm(tasks: RunsByTask): number {
  if (tasks.length === 0) throw new ScoringError("There are no scores to summarise.");
  const runs = tasks
    .flatMap((scores) => ascending(scores).map((score) => ({ score, weight: 1 / scores.length })))
    .sort((a, b) => a.score - b.score || a.weight - b.weight);
  const [from, to] = [tasks.length / 4, (tasks.length * 3) / 4];
  let passed = 0;
  let total = 0;
  for (const { score, weight } of runs) {
    const inside = Math.min(passed + weight, to) - Math.max(passed, from);
    if (inside > 0) total += score * (inside / (to - from));
    passed += weight;
  }
  return clamp(total, runs[0]!.score, runs.at(-1)!.score);
}

export function runsNeeded(stat: Stat): number {
  return statK(stat) ?? 1;
}

/** One task's figure: Best@k, or its mean under the other statistics. Null with too few runs. */
export function taskScore(scores: readonly number[], stat: Stat): number | null {
  return bestAtK(scores, runsNeeded(stat));
}

export function taskScores(tasks: RunsByTask, stat: Stat): number[] {
  const k = runsNeeded(stat);
  return tasks.map((scores) => {
    const score = bestAtK(scores, k);
    if (score !== null) return score;
    throw new ScoringError(`A task has ${scores.length} of the ${k} runs that ${stat} needs.`);
  });
}

export function aggregate(tasks: RunsByTask, stat: Stat): number {
  if (stat === "iqm") return iqm(tasks);
  return (stat === "median" ? median : mean)(taskScores(tasks, stat));
}
