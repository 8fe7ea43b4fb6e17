import { expect, test } from "vitest";
import { Summariser } from "./index";
import { board, range, row, task } from "./testing/boards";

const side = (scores) => ({ tasks: scores.map((runs, i) => ({ task: `t${i}`, runScores: [runs].flat() })) });
const compare = (a, b, view) =>
  new Summariser({ stat: "mean", interval: "expanded", ...view }).compare(side(a).tasks, side(b).tasks);

test("pairing finds a steady lead that overlapping intervals hide", () => {
  const behind = range(10);
  const ahead = behind.map((score) => score + 0.25 * (1 + (score % 2)));
  expect(board({ ahead, behind }).entries.map((entry) => entry.rankRange)).toEqual([
    [1, 2],
    [1, 2],
  ]);
  expect(compare(ahead, behind)).toMatchObject({ difference: 0.375, verdict: "ahead", rough: false });
  expect(compare(behind, ahead)).toMatchObject({ difference: -0.375, verdict: "behind" });
});

test("the interval is that of the per-task differences", () => {
  const { low, high } = row([3, -1, 0, 2, -2, 4]);
  expect(compare([4, 1, 3, 6, 3, 10], [1, 2, 3, 4, 5, 6])).toEqual({
    difference: 1,
    low: expect.closeTo(low, 12),
    high: expect.closeTo(high, 12),
    verdict: "cannot be told apart",
    rough: true,
    tasks: 6,
  });
});

test.each(["best@2", "mean", "median", "iqm"])("swapping the sides mirrors a comparison of %s", (stat) => {
  const [a, b] = [Math.sin, Math.cos].map((wave) => range(12, (i) => [wave(i), wave(3 * i)]));
  const [forward, back] = [compare(a, b, { stat }), compare(b, a, { stat })];
  expect(forward.difference).toBe(row(a, { stat }).score - row(b, { stat }).score);
  expect([back.low, back.high]).toEqual([
    expect.closeTo(-forward.high, 12),
    expect.closeTo(-forward.low, 12),
  ]);
});

test("only tasks where both have enough runs count, and under five there is no verdict", () => {
  const a = [[1, 2], [1, 4], [9], [9, 9], [9, 9]];
  const b = [[0, 0], [0, 0], [0, 0], []];
  expect(compare(a, b, { stat: "best@2" })).toMatchObject({
    difference: 3,
    tasks: 2,
    low: null,
    verdict: null,
  });
  expect(compare(a, [])).toBeNull();
});

test("the same difference on every task has a verdict and no ±0", () => {
  const scores = range(6, (i) => i / 10);
  const none = { low: null, high: null };
  expect(compare(scores, scores)).toMatchObject({ ...none, verdict: "cannot be told apart" });
  expect(
    compare(
      scores.map((score) => score + 0.1),
      scores,
    ),
  ).toMatchObject({ ...none, verdict: "ahead" });
});

test("a row is tested against the baseline and the reference as against any entry", () => {
  const scores = range(12, (i) => 0.3 + i / 30);
  const { versusBaseline, versusReference } = row(scores, { metric: { baseline: 0.2, reference: 0.9 } });
  expect(versusBaseline).toEqual(
    compare(
      scores,
      range(12, () => 0.2),
    ),
  );
  expect([versusBaseline.verdict, versusReference.verdict]).toEqual(["ahead", "behind"]);
});

test("tasks with no baseline stay out of the comparison with it", () => {
  const tasks = [task("t0", { baseline: 1 }), task("t1"), task("t2", { baseline: 5 })];
  const { baseline, entries } = board({ a: [2, 100, 5] }, { tasks });
  expect(baseline).toBeNull();
  expect(entries[0]).toMatchObject({
    versusBaseline: { difference: 0.5, tasks: 2 },
    versusReference: null,
    improvementRate: 0.5,
  });
});
