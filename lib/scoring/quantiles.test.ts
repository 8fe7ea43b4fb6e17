import fc from "fast-check";
import { expect, test } from "vitest";
import { interpolatedQuantile, tailQuantiles, weightedQuantile } from "./quantiles";

const value = fc.integer({ min: -8, max: 8 });
const level = fc.integer({ min: 1, max: 64 }).map((n) => n / 64);
const numeric = (a, b) => a - b;

test("selection finds the quantile that sorting does", () => {
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 200, size: "max" }), level, (values, p) => {
      const sorted = values.toSorted(numeric);
      const at = p * (values.length - 1);
      const expected = sorted[Math.floor(at)] * (1 - (at % 1)) + sorted[Math.ceil(at)] * (at % 1);
      expect(interpolatedQuantile(Float64Array.from(values), p)).toBeCloseTo(expected, 12);
    }),
    { seed: 2, numRuns: 500 },
  );
});

test("the tails are found alike in values that are shuffled, sorted or mostly tied", () => {
  const values = fc.oneof(
    ...[3, 1000].map((max) => fc.array(fc.nat(max), { minLength: 1, maxLength: 2000, size: "max" })),
  );
  const order = fc.constantFrom(
    () => 0,
    numeric,
    (a, b) => b - a,
  );
  fc.assert(
    fc.property(values, order, fc.constantFrom(0.001, 0.025, 0.3), (all, compare, tail) => {
      const given = Float64Array.from(all.toSorted(compare));
      const expected = [tail, 1 - tail].map((p) => interpolatedQuantile(given.slice(), p));
      expect(tailQuantiles(given, tail)).toEqual(expected);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a weight acts as that many copies of its value", () => {
  const pairs = fc.array(fc.tuple(value, fc.integer({ min: 1, max: 4 })), { minLength: 1, maxLength: 40 });
  fc.assert(
    fc.property(pairs, level, (weighted, p) => {
      const copies = weighted.flatMap(([x, weight]) => Array(weight).fill(x)).sort(numeric);
      const [values, weights] = [0, 1].map((side) => Float64Array.from(weighted, (pair) => pair[side]));
      expect(weightedQuantile(values, weights, p)).toBe(copies[Math.ceil(p * copies.length) - 1]);
    }),
    { seed: 3, numRuns: 500 },
  );
});
