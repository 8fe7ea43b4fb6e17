import { type Bootstrap, type LowAndHigh, hasWidth, type Sample } from "./bootstrap";
import { MAX_ROUGH_TASKS, MIN_TASKS_FOR_INTERVAL, TIE } from "./constants";
import { wilson } from "./distributions";
import { clamp, taskScores } from "./statistics";
import type { Interval } from "./types";

export function noInterval(intervalNote: string | null): Interval {
  return { low: null, high: null, intervalMethod: null, intervalNote, rough: false };
}

function withinScores([low, high]: LowAndHigh, { tasks }: Sample) {
  let least = Infinity;
  let most = -Infinity;
  for (const runs of tasks) {
    for (const score of runs) {
      if (score < least) least = score;
      if (score > most) most = score;
    }
  }
  return { low: clamp(low, least, most), high: clamp(high, least, most) };
}

/** `binaryScale` says that the board's rules allow for pass/fail; the sample's own scores settle it. */
export function intervalOf(sample: Sample, bootstrap: Bootstrap, binaryScale: boolean): Interval {
  const { stat, interval: method } = bootstrap.view;
  const count = sample.tasks.length;
  const enoughTasks = count >= MIN_TASKS_FOR_INTERVAL;
  if (method !== "runs" && !enoughTasks) {
    return noInterval(`An interval needs at least ${MIN_TASKS_FOR_INTERVAL} tasks; this board has ${count}.`);
  }

  const rough = count <= MAX_ROUGH_TASKS;
  const roughNote = rough ? `Rough: it rests on only ${count} tasks.` : null;
  const bounds = method === "runs" ? bootstrap.runBounds(sample) : bootstrap.taskBounds(sample);
  if (hasWidth(bounds)) {
    const shown = { ...withinScores(bounds, sample), intervalMethod: method };
    return method === "runs"
      ? { ...shown, intervalNote: "Covers only the variation between runs on these tasks.", rough: false }
      : { ...shown, intervalNote: roughNote, rough };
  }
  if (!bounds.every(Number.isFinite)) return noInterval("The scores are too large for an interval.");

  const scores = taskScores(sample.tasks, stat);
  const allEqual = scores.every((score) => Math.abs(score - scores[0]!) <= TIE);
  const passFail = binaryScale && sample.tasks.every((runs) => runs.every((run) => run === 0 || run === 1));
  if (allEqual && passFail && enoughTasks) {
    const [low, high] = wilson(sample.score, count);
    const note = "Every task has the same pass rate, so this is Wilson's interval.";
    return {
      low,
      high,
      intervalMethod: "wilson",
      intervalNote: rough ? `${note} ${roughNote}` : note,
      rough,
    };
  }
  if (method === "runs") return noInterval("The runs vary too little within tasks to give an interval.");
  return noInterval(
    allEqual
      ? "Every task has the same score, so there is no interval."
      : "Too many tasks share one score to give an interval.",
  );
}
