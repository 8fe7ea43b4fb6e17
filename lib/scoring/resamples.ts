import { RESAMPLES } from "./constants";
import { Counts } from "./counts";
import { tailQuantiles, weightedQuantile } from "./quantiles";
import { seededRandom } from "./random";

/** A statistic of each of the resamples. */
export type Estimator = (counts: Counts) => Float64Array;

/** Resamples depend on the shape of the data and not on its values, so one set serves a whole board. */
export interface Resamples {
  evaluate(estimator: Estimator): Float64Array;
  /** The quantiles `tail` and `1 - tail` of what `evaluate` gave. */
  bounds(values: Float64Array, tail: number): [low: number, high: number];
}

/** Beyond this, resamples are drawn again for each use. The results are the same either way. */
const MAX_KEPT_BYTES = 32 * 2 ** 20;

/** Every multiset of the units, weighted by how many ordered draws give it. */
export function enumerateResamples(units: number): Resamples {
  const rows: number[] = [];
  const orderings: number[] = [];
  const extend = (picked: number[], left: number, ways: number) => {
    if (picked.length === units - 1) {
      rows.push(...picked, left);
      orderings.push(ways);
      return;
    }
    for (let times = 0, choices = 1; times <= left; choices = (choices * (left - times)) / ++times) {
      extend([...picked, times], left - times, ways * choices);
    }
  };
  extend([], units, 1);

  const counts = new Counts(Uint8Array.from(rows), units);
  const weights = Float64Array.from(orderings);
  return {
    evaluate: (estimator) => estimator(counts),
    bounds(values, tail) {
      const copies = [values.slice(), weights.slice()] as const;
      return [weightedQuantile(...copies, tail), weightedQuantile(...copies, 1 - tail)];
    },
  };
}

/** Seeded resamples of consecutive groups of units, each group drawn from itself and keeping its size. */
export function drawResamples(groups: readonly number[], seed: number, maxKept = MAX_KEPT_BYTES): Resamples {
  const units = groups.reduce((sum, size) => sum + size, 0);
  const draw = (rows: number, random: () => number) => {
    const cells = new Uint8Array(rows * units);
    for (let at = 0; at < cells.length;) {
      for (const size of groups) {
        for (let pick = 0; pick < size; pick++) cells[at + Math.floor(random() * size)]!++;
        at += size;
      }
    }
    return new Counts(cells, units);
  };
  const rowsAtOnce = Math.max(1, Math.floor(maxKept / units));
  const kept = rowsAtOnce >= RESAMPLES ? draw(RESAMPLES, seededRandom(seed)) : null;

  return {
    evaluate(estimator) {
      if (kept) return estimator(kept);
      const random = seededRandom(seed);
      const values = new Float64Array(RESAMPLES);
      for (let row = 0; row < RESAMPLES; row += rowsAtOnce) {
        values.set(estimator(draw(Math.min(rowsAtOnce, RESAMPLES - row), random)), row);
      }
      return values;
    },
    bounds: tailQuantiles,
  };
}
