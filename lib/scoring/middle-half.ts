import type { Counts } from "./counts";
import type { Estimator } from "./resamples";
import { ascending, type RunsByTask } from "./statistics";

/** Runs in ascending order, each with the unit that a resample picks it by. */
interface OrderedRuns {
  scores: Float64Array;
  weights: Float64Array;
  unitOf: Uint32Array;
}

/** By unit, the sum of a term over the runs from `first` to before `end`. */
function termsOf(
  { unitOf }: OrderedRuns,
  units: number,
  first: number,
  end: number,
  term: (run: number) => number,
) {
  const terms = new Float64Array(units);
  for (let run = first; run < end; run++) terms[unitOf[run]!]! += term(run);
  return terms;
}

/** For each resample, the weighted scores between the run at `start` and the point where the weight reaches `level`. */
function stretchTo(level: number, start: number, runs: OrderedRuns, counts: Counts): Float64Array {
  const { scores, weights, unitOf } = runs;
  const { cells, units } = counts;
  const values = counts.sums(termsOf(runs, units, 0, start, (run) => weights[run]!));
  for (let row = 0, at = 0; row < values.length; row++, at += units) {
    let short = level - values[row]!;
    const step = short > 0 ? 1 : -1;
    let i = step > 0 ? start - 1 : start;
    let total = 0;
    short *= step;
    do {
      i += step;
      const weight = cells[at + unitOf[i]!]! * weights[i]!;
      total += weight * scores[i]!;
      short -= weight;
    } while (short > 0);
    values[row] = step * (total + short * scores[i]!);
  }
  return values;
}

/**
 * A resample changes the runs' weights but not their order. Its middle half is the runs of the sample's own
 * middle half, lengthened or shortened a little at each end.
 */
export function middleHalf(tasks: RunsByTask, unit: "task" | "run"): Estimator {
  let run = 0;
  const sorted = tasks
    .flatMap((scores, task) =>
      ascending(scores).map((score) => ({
        score,
        weight: 1 / scores.length,
        unit: unit === "task" ? task : run++,
      })),
    )
    .sort((a, b) => a.score - b.score);
  const runs = {
    scores: Float64Array.from(sorted.map((each) => each.score)),
    weights: Float64Array.from(sorted.map((each) => each.weight)),
    unitOf: Uint32Array.from(sorted.map((each) => each.unit)),
  };
  const quarter = tasks.length / 4;
  const runAt = (level: number) => sorted.findIndex(({ weight }) => (level -= weight) < 0);
  const [first, end] = [runAt(quarter), runAt(3 * quarter)];
  return (counts) => {
    const values = counts.sums(
      termsOf(runs, counts.units, first, end, (i) => runs.weights[i]! * runs.scores[i]!),
    );
    const lower = stretchTo(quarter, first, runs, counts);
    const upper = stretchTo(3 * quarter, end, runs, counts);
    for (let row = 0; row < values.length; row++) {
      values[row] = (values[row]! - lower[row]! + upper[row]!) / (2 * quarter);
    }
    return values;
  };
}
