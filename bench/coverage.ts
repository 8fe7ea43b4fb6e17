import { Bootstrap, type LowAndHigh } from "@/lib/scoring/bootstrap";
import { compareSamples } from "@/lib/scoring/compare";
import { LEVEL, RESAMPLES } from "@/lib/scoring/constants";
import { intervalOf } from "@/lib/scoring/interval";
import { interpolatedQuantile } from "@/lib/scoring/quantiles";
import { seededRandom } from "@/lib/scoring/random";
import { ascending, mean, type RunsByTask } from "@/lib/scoring/statistics";
import { type Population, times } from "./populations";

const RUNS = 3;
const TASKS_FOR_TRUE_SCORE = 400_000;

export const BOARDS = 600;

/** The Best@3 that an endless supply of tasks would give, which is what an interval claims to contain. */
export function trueScore(population: Population, seed: number): number {
  const random = seededRandom(seed);
  return mean(times(TASKS_FOR_TRUE_SCORE, () => Math.max(...times(RUNS, population(random)))));
}

/** Scoring refuses to resample runs under Best@k. It is done here to show why. */
function runResampler(taskCount: number): (tasks: RunsByTask) => LowAndHigh {
  const random = seededRandom(0);
  // With each task's runs ascending, the best run of a resample is its highest pick, whatever the scores.
  const bestPicks = Uint16Array.from(
    { length: RESAMPLES * taskCount },
    (_, i) => (i % taskCount) * RUNS + Math.floor(RUNS * Math.max(...times(RUNS, random))),
  );
  return (tasks) => {
    const scores = Float64Array.from(tasks.flatMap(ascending));
    const values = new Float64Array(RESAMPLES);
    for (let resample = 0, i = 0; resample < RESAMPLES; resample++) {
      let total = 0;
      for (const end = i + taskCount; i < end; i++) total += scores[bestPicks[i]!]!;
      values[resample] = total / taskCount;
    }
    return [interpolatedQuantile(values, (1 - LEVEL) / 2), interpolatedQuantile(values, (1 + LEVEL) / 2)];
  };
}

/** Shares of simulated boards. A board that shows no interval counts as a miss. */
export function simulate(population: Population, truth: number, taskCount: number, seed: number) {
  const random = seededRandom(seed);
  const percentile = new Bootstrap({ stat: `best@${RUNS}`, interval: "percentile" });
  const expanded = new Bootstrap({ stat: `best@${RUNS}`, interval: "expanded" });
  const resampleRuns = runResampler(taskCount);
  const covers = (low: number | null, high: number | null) => low !== null && low <= truth && truth <= high!;

  const boards = times(BOARDS, () => {
    const tasks = times(taskCount, () => population(random));
    const drawEntry = () => tasks.map((run) => times(RUNS, run));
    const runs = drawEntry();
    const entry = expanded.sample(runs);
    const wide = intervalOf(entry, expanded, true);
    const narrow = intervalOf(percentile.sample(runs), percentile, true);
    const { verdict } = compareSamples(entry, expanded.sample(drawEntry()), expanded);
    return {
      runs: covers(...resampleRuns(runs)),
      percentile: covers(narrow.low, narrow.high),
      expanded: covers(wide.low, wide.high),
      falseVerdict: verdict === "ahead" || verdict === "behind",
    };
  });
  const share = (key: keyof (typeof boards)[number]) => boards.filter((board) => board[key]).length / BOARDS;
  return {
    runs: share("runs"),
    percentile: share("percentile"),
    expanded: share("expanded"),
    falseVerdict: share("falseVerdict"),
  };
}
