import fc from "fast-check";
import { expect, test } from "vitest";
import { Counts } from "./counts";
import { overRuns, overTasks } from "./estimators";
import { drawResamples, enumerateResamples } from "./resamples";
import { aggregate, mean } from "./statistics";
import { range } from "./testing/boards";

const score = fc.integer({ min: -20, max: 20 }).map((n) => n / 10);
const tasks = fc.array(fc.array(score, { minLength: 2, maxLength: 5 }), { minLength: 1, maxLength: 10 });
const picks = fc.infiniteStream(fc.nat());
const resample = (size, stream) => range(size, () => stream.next().value % size);
const perRow =
  (of) =>
  ({ cells, rows, units }) =>
    Float64Array.from({ length: rows }, (_, row) => of(cells, row * units));
const valueIn = (estimator, counts) => estimator(new Counts(Uint8Array.from(counts), counts.length))[0];
const countsOf = (picked) => picked.map((_, unit) => picked.filter((pick) => pick === unit).length);

test("8 tasks have 6,435 distinct resamples", () => {
  expect(enumerateResamples(8).evaluate(perRow(() => 0))).toHaveLength(6435);
});

test("weighted multisets give the quantiles of all 6^6 ordered draws", () => {
  const scores = [1, 7, 49, 343, 2401, 16807];
  const sums = scores.reduce((partial) => partial.flatMap((sum) => scores.map((next) => sum + next)), [0]);
  sums.sort((a, b) => a - b);
  const resamples = enumerateResamples(6);
  const values = resamples.evaluate((counts) => counts.sums(Float64Array.from(scores)));
  for (const tail of [0.001, 0.025, 0.3]) {
    const expected = [tail, 1 - tail].map((level) => sums[Math.ceil(level * sums.length) - 1]);
    expect(resamples.bounds(values, tail)).toEqual(expected);
  }
});

test("each group keeps its size, and its units are equally likely", () => {
  const resamples = drawResamples([2, 3], 0);
  expect(new Set(resamples.evaluate(perRow((cells, at) => cells[at] + cells[at + 1])))).toEqual(new Set([2]));
  for (const unit of range(5)) {
    expect(mean([...resamples.evaluate(perRow((cells, at) => cells[at + unit]))])).toBeCloseTo(1, 1);
  }
});

test.each([1, 3, 4, 17, 38])("sums looked up for %i units are those of the counts", (units) => {
  const terms = Float64Array.from({ length: units }, (_, unit) => (unit - 5) ** 3);
  const plainly = perRow((cells, at) => terms.reduce((sum, term, unit) => sum + term * cells[at + unit], 0));
  const resamples = drawResamples([units], 3);
  expect(resamples.evaluate((counts) => counts.sums(terms))).toEqual(resamples.evaluate(plainly));
});

test.each(["median", "iqm"])("%s in every resample of a board is that of the tasks picked", (stat) => {
  const all = range(21, (task) => range(1 + (task % 4), (run) => Math.sin(7 * task + run)));
  const plainly = perRow((cells, at) =>
    aggregate(
      all.flatMap((runs, task) => Array(cells[at + task]).fill(runs)),
      stat,
    ),
  );
  const resamples = drawResamples([all.length], 3);
  const expected = resamples.evaluate(plainly);
  const errors = resamples
    .evaluate(overTasks(all, stat))
    .map((value, row) => Math.abs(value - expected[row]));
  expect(Math.max(...errors)).toBeLessThan(1e-12);
});

test("resamples too large to keep are the same ones", () => {
  const estimator = overRuns(
    [
      [0.1, 0.7],
      [0.2, 0.3, 0.9],
    ],
    "mean",
  );
  expect(drawResamples([2, 3], 7, 1500).evaluate(estimator)).toEqual(
    drawResamples([2, 3], 7).evaluate(estimator),
  );
});

test.each(["best@2", "mean", "median", "iqm"])("%s from task counts is that of the tasks picked", (stat) => {
  fc.assert(
    fc.property(tasks, picks, (all, stream) => {
      const picked = resample(all.length, stream);
      const expected = aggregate(
        picked.map((index) => all[index]),
        stat,
      );
      expect(valueIn(overTasks(all, stat), countsOf(picked))).toBeCloseTo(expected, 10);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each(["mean", "median", "iqm"])("%s from run counts is that of the runs picked", (stat) => {
  fc.assert(
    fc.property(tasks, picks, (all, stream) => {
      const picked = all.map((runs) => resample(runs.length, stream));
      const drawn = all.map((runs, t) => picked[t].map((index) => runs.toSorted((a, b) => a - b)[index]));
      expect(valueIn(overRuns(all, stat), picked.flatMap(countsOf))).toBeCloseTo(aggregate(drawn, stat), 10);
    }),
    { seed: 5, numRuns: 300 },
  );
});
