import { middleHalf } from "./middle-half";
import { interpolatedQuantile } from "./quantiles";
import type { Estimator } from "./resamples";
import { ascending, type RunsByTask, taskScores } from "./statistics";
import type { Stat } from "./types";

function weightedSum(terms: Float64Array, divisor: number): Estimator {
  return (counts) => {
    const values = counts.sums(terms);
    for (let row = 0; row < values.length; row++) values[row]! /= divisor;
    return values;
  };
}

/** A resample's middle lies near the sample's own, so each search starts from there. */
function medianOfUnits(scores: readonly number[]): Estimator {
  const order = Uint32Array.from([...scores.keys()].sort((a, b) => scores[a]! - scores[b]!));
  const sorted = Float64Array.from(order, (unit) => scores[unit]!);
  const lowerMiddle = (scores.length - 1) >> 1;
  const upperMiddle = scores.length >> 1;
  const isBelow = new Float64Array(scores.length);
  for (const unit of order.subarray(0, upperMiddle)) isBelow[unit] = 1;
  return (counts) => {
    const { cells, units } = counts;
    const values = counts.sums(isBelow);
    for (let row = 0, at = 0; row < values.length; row++, at += units) {
      let i = upperMiddle - 1;
      let passed = values[row]! | 0;
      while (passed > lowerMiddle) passed -= cells[at + order[i--]!]!;
      while (passed <= lowerMiddle) passed += cells[at + order[++i]!]!;
      const lower = sorted[i]!;
      while (passed <= upperMiddle) passed += cells[at + order[++i]!]!;
      values[row] = (lower + sorted[i]!) / 2;
    }
    return values;
  };
}

function medianOfTaskMeans(tasks: RunsByTask): Estimator {
  const scores = Float64Array.from(tasks.flatMap(ascending));
  const sizes = Uint32Array.from(tasks, (runs) => runs.length);
  const means = new Float64Array(tasks.length);
  return ({ cells, rows, units }) =>
    new Float64Array(rows).map((_, row) => {
      for (let task = 0, run = 0, at = row * units; task < sizes.length; task++) {
        let total = 0;
        for (const end = run + sizes[task]!; run < end; run++) total += cells[at + run]! * scores[run]!;
        means[task] = total / sizes[task]!;
      }
      return interpolatedQuantile(means, 0.5);
    });
}

/** The statistic where the units are the tasks. */
export function overTasks(tasks: RunsByTask, stat: Stat): Estimator {
  if (stat === "iqm") return middleHalf(tasks, "task");
  const scores = taskScores(tasks, stat);
  return stat === "median" ? medianOfUnits(scores) : weightedSum(new Float64Array(scores), tasks.length);
}

/** The statistic where the units are the runs: task by task, and ascending within a task. */
export function overRuns(tasks: RunsByTask, stat: Stat): Estimator {
  if (stat === "iqm") return middleHalf(tasks, "run");
  if (stat === "median") return medianOfTaskMeans(tasks);
  const shares = tasks.flatMap((runs) => ascending(runs).map((score) => score / runs.length));
  return weightedSum(Float64Array.from(shares), tasks.length);
}
