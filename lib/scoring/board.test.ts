import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { computeBoard, ScoringError } from "./index";
import { inTaskOrder } from "./order";
import { board, boardInput, entry, GAP, NONE, RATIO, row, task } from "./testing/boards";

test("a row holds every figure, down to its sub-tasks", () => {
  const options = { stat: "best@3", rules: RATIO, metric: { baseline: 4, reference: 8 } };
  const near = (value) => expect.closeTo(value, 12);
  const untested = { low: null, high: null, verdict: null, rough: false, tasks: 2 };
  const taskRow = (slug, score, mean, completion, runScores) => ({
    task: slug,
    score,
    mean,
    completion,
    runScores,
    subtasks: [{ subtask: "main", primary: true, completion, score }],
  });
  expect(
    board(
      {
        agent: [
          [8, null, 4],
          [2, 6, 4],
        ],
      },
      options,
    ),
  ).toEqual({
    baseline: 0.5,
    reference: 1,
    tasks: ["t0", "t1"].map((slug) => ({ task: slug, baseline: 0.5, reference: 1 })),
    entries: [
      {
        id: "agent",
        entry: "agent",
        rank: 1,
        rankRange: [1, 1],
        unranked: null,
        score: 0.875,
        low: null,
        high: null,
        intervalMethod: null,
        intervalNote: "An interval needs at least 5 tasks; this board has 2.",
        rough: false,
        mean: 0.5,
        completion: near(5 / 6),
        improvementRate: 2 / 6,
        runs: 6,
        hasResult: true,
        versusBaseline: { difference: 0.375, ...untested },
        versusReference: { difference: -0.125, ...untested },
        tasks: [taskRow("t0", 1, 0.5, 2 / 3, [1, 0, 0.5]), taskRow("t1", 0.75, 0.5, 1, [0.25, 0.75, 0.5])],
      },
    ],
  });
});

test("field case 6: Best@3 of the losses 0.30, 0.20 and 0.25 takes 0.20 and scores 1.25", () => {
  const options = { stat: "best@3", rules: RATIO, metric: { direction: "lower", reference: 0.25 } };
  expect(row([[0.3, 0.2, 0.25]], options).score).toBe(1.25);
});

test("the worked example of docs/statistics.md", () => {
  const raw = [
    [72, null, 48],
    [40, 56, 64],
    [88, 80, 72],
    [16, 32, 24],
    [null, null, 48],
  ];
  const options = { stat: "best@3", rules: RATIO, metric: { baseline: 60, reference: 80 } };
  const figures = (interval) => {
    const { score, low, high, completion, improvementRate, versusReference } = row(raw, {
      ...options,
      interval,
    });
    return [
      ...[score, low, high, completion, improvementRate].map((x) => +x.toFixed(3)),
      versusReference.verdict,
    ];
  };
  expect(figures("expanded")).toEqual([0.76, 0.44, 1.06, 0.8, 0.333, "cannot be told apart"]);
  expect(figures("percentile")).toEqual([0.76, 0.54, 0.96, 0.8, 0.333, "behind"]);
});

test("tasks weigh the same however many runs they have", () => {
  expect(row([[1, 1, 1], [null]])).toMatchObject({ score: 0.5, completion: 0.5 });
  expect(row([[0, 0, 3], [2], [50]], { stat: "median" }).score).toBe(2);
});

test("the board's baseline follows the statistic", () => {
  const tasks = [0, 1, 11].map((baseline, i) => task(`t${i}`, { baseline }));
  const baseline = (stat) => board({}, { tasks, stat }).baseline;
  expect(["best@3", "mean", "median"].map(baseline)).toEqual([4, 4, 1]);
  expect(baseline("iqm")).toBeCloseTo(2.5, 12);
});

test("an entry that lacks a task or runs is unranked, last, and says why", () => {
  const { entries } = board(
    {
      few: [[9], [9, 9]],
      idle: [],
      skips: [[9, 9], []],
      whole: [
        [0, 1],
        [0, 0],
      ],
    },
    { stat: "best@2", metric: { baseline: 0 } },
  );
  const unranked = { rank: null, rankRange: null, score: null, low: null, versusBaseline: null };
  const noFigures = { ...unranked, mean: null, completion: null, improvementRate: null };
  expect(entries).toMatchObject([
    { entry: "whole", rank: 1, rankRange: [1, 1] },
    { entry: "few", ...unranked, mean: 9, unranked: "Best@2 needs 2 runs a task; it has fewer on t0." },
    { entry: "idle", ...noFigures, runs: 0, unranked: "No runs count yet." },
    { entry: "skips", ...noFigures, unranked: "No runs on t1.", tasks: [{ score: 9 }, { score: null }] },
  ]);
});

test("a board may have no entries or no tasks", () => {
  expect(board({}, { tasks: [] })).toEqual({ entries: [], baseline: null, reference: null, tasks: [] });
  expect(row([])).toMatchObject({ rank: null, mean: null, unranked: "This board has no tasks yet." });
});

test("negative scores beside missing results need a floor", () => {
  const scores = { poor: [-0.5], failed: [null] };
  expect(() => board(scores)).toThrow(expect.objectContaining({ name: "ScoringError", setting: "floor" }));
  expect(board(scores, { rules: { ...NONE, floor: -1 } }).entries.map((each) => each.score)).toEqual([
    -0.5, -1,
  ]);
  expect(row([-0.5]).score).toBe(-0.5);
});

test.each([
  [{ tasks: [task("t0"), task("t0")] }, '"t0" is listed twice'],
  [{ tasks: [task("other")] }, 'a run on "t0", which is not on this board'],
  [{ entries: [entry("a", [1]), entry("a", [2])] }, 'the id "a"'],
  [{ stat: "best@3", interval: "runs" }, "not offered for Best@3"],
  [{ seed: 0.5 }, "seed must be a whole number"],
  [{ rules: RATIO }, "reference is missing"],
])("bad input %# is refused", (options, message) => {
  expect(() => row([1], options)).toThrow(ScoringError);
  expect(() => row([1], options)).toThrow(message);
});

describe.each([
  ["best@2", "expanded"],
  ["mean", "percentile"],
  ["median", "expanded"],
  ["iqm", "expanded"],
  ["mean", "runs"],
  ["median", "runs"],
  ["iqm", "runs"],
])("%s with the %s interval", (stat, interval) => {
  const raw = fc.option(fc.integer({ min: -100, max: 100 }).map((n) => n / 37));
  const runs = fc.array(raw, { minLength: 2, maxLength: 4 });
  const inputs = fc
    .integer({ min: 4, max: 12 })
    .map((count) => fc.array(runs, { minLength: count, maxLength: count }))
    .chain((scores) => fc.record({ a: scores, b: scores, c: scores }))
    .map((scores) =>
      boardInput(scores, { stat, interval, rules: GAP, metric: { baseline: 0.1, reference: 0.7 } }),
    );
  const check = (...args) => fc.assert(fc.property(...args), { seed: 6, numRuns: 12 });

  test("no figure depends on the order of the input or on the other entries", () => {
    const figures = (rows) => {
      const found = rows.find(({ id }) => id === "b");
      const tasks = inTaskOrder(found.tasks).map((each) => ({
        ...each,
        runScores: each.runScores.toSorted(),
      }));
      return { ...found, tasks, rank: null, rankRange: null };
    };
    check(inputs, fc.infiniteStream(fc.nat()), (input, keys) => {
      const shuffle = (items) =>
        items
          .map((item) => [keys.next().value, item])
          .sort(([a], [b]) => a - b)
          .map(([, item]) => item);
      const entries = shuffle(input.entries.slice(1)).map((each) => ({ ...each, runs: shuffle(each.runs) }));
      const shuffled = computeBoard({ ...input, tasks: shuffle(input.tasks), entries });
      expect(figures(shuffled.entries)).toEqual(figures(computeBoard(input).entries));
    });
  });

  test("the board is plain JSON, with no ±0 and with every rank inside its range", () => {
    check(inputs, (input) => {
      const result = computeBoard(input);
      expect(JSON.parse(JSON.stringify(result))).toEqual(result);
      for (const { low, high, intervalNote, rank, rankRange } of result.entries) {
        if (low === null) expect(intervalNote).not.toBeNull();
        else expect(high).toBeGreaterThan(low);
        expect(rankRange[0] <= rank && rank <= rankRange[1]).toBe(true);
      }
    });
  });

  test("failing a run never raises the score", () => {
    check(inputs, fc.nat(), (input, pick) => {
      const [first] = input.entries;
      const at = pick % first.runs.length;
      const failed = { ...first, runs: first.runs.with(at, { ...first.runs[at], results: null }) };
      const score = (only) => computeBoard({ ...input, entries: [only] }).entries[0].score;
      expect(score(failed)).toBeLessThanOrEqual(score(first) + 1e-12);
    });
  });
});
