import { type Bootstrap, hasWidth, type Sample } from "./bootstrap";
import { MAX_ROUGH_TASKS, MIN_TASKS_FOR_INTERVAL, TIE } from "./constants";
import type { Comparison } from "./types";

export function compareSamples(a: Sample, b: Sample, bootstrap: Bootstrap): Comparison {
  const tasks = a.tasks.length;
  const untested = {
    difference: a.score - b.score,
    low: null,
    high: null,
    verdict: null,
    rough: false,
    tasks,
  };
  if (tasks < MIN_TASKS_FOR_INTERVAL) return untested;
  const [low, high] = bootstrap.differenceBounds(a, b);
  if (!Number.isFinite(high - low)) return untested;
  return {
    ...untested,
    ...(hasWidth([low, high]) && { low, high }),
    verdict: low > TIE ? "ahead" : high < -TIE ? "behind" : "cannot be told apart",
    rough: tasks <= MAX_ROUGH_TASKS,
  };
}
