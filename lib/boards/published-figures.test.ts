import { describe, expect, test } from "vitest";
import { boardSchema } from "@/lib/contracts/api/boards";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { wilson } from "@/lib/scoring";
import { buildBoard } from "./build";
import { humanResult } from "./testing/viewed";

const SLUGS = ["a", "b", "c", "d", "e", "constructor"];
const SOURCE = { label: "A paper", url: null, note: null };

const task = (slug, at, { baseline = null, reference = null, kind } = {}) => ({
  ...{ slug, title: slug, category: at < 2 ? "Small" : "Large", baseline: null },
  reference: kind ? { label: `Method ${slug}`, source: null, url: null, kind } : null,
  subtasks: [
    {
      slug: "main",
      primary: true,
      metrics: [
        { slug: "v", direction: "higher", baseline, reference, scored: true, cap: null, meanOf: null },
      ],
    },
  ],
});
const tasksWith = (marks) => SLUGS.map((slug, at) => task(slug, at, marks));
const byTask = (scores) => Object.fromEntries(scores.map((score, at) => [SLUGS[at], score]));

const entry = (outside, runs = [], id = "x") => ({
  ...{ id, name: id, lab: null, model: null, track: null, provenance: "reported", sandboxed: false },
  ...{ updatedAt: null, pending: null, runs },
  outside: {
    ...{ source: SOURCE, date: null, budget: null, people: null, reported: null },
    ...{ claims: [], figures: {}, notes: [], ...outside },
  },
});
const reported = (stats, fields = {}, outside = {}) =>
  entry({
    ...outside,
    reported: {
      ...{ runsPerTask: null, passRatePrecision: null, completion: null, improvementRate: null },
      ...{ costUsd: null, hours: null, ...fields },
      stats: stats.map((given) => ({
        stat: "mean",
        tasks: null,
        categories: null,
        total: null,
        raw: null,
        ...given,
      })),
    },
  });
const runsOf = (scores, more = () => ({})) =>
  SLUGS.flatMap((task, at) => scores.map((v) => ({ task, results: { main: { v } }, ...more(at, v) })));

function board(entries, { stat = "mean", interval = "expanded", tasks = tasksWith(), about } = {}) {
  const data = {
    ...{ benchmark: { slug: "b", name: "B", edition: 1 }, rules: { normalization: "none", floor: 0 } },
    ...{ about: { ...NOTHING_PUBLISHED, ...about }, tracks: [], tasks, entries },
  };
  return boardSchema.parse(buildBoard(data, { stat, interval, track: null }));
}
const row = (given, settings) => board([given], settings).entries[0];

describe("a row of aggregates", () => {
  const scores = [0.1, 0.9, 0.4, null, -1, 0.7];

  test("has the figures that runs with those task scores would have, and no runs", () => {
    const tasks = tasksWith({ baseline: 0.8, reference: 1 });
    const runs = scores.map((v, at) => ({ task: SLUGS[at], results: { main: { v } } }));
    const { score, low, high, versusBaseline, versusReference, categories } = row(entry({}, runs), { tasks });
    expect(score).toBeCloseTo(0.35);
    expect(row(reported([{ tasks: byTask(scores) }]), { tasks })).toMatchObject({
      ...{ score, low, high, versusBaseline, versusReference, categories },
      ...{ runs: 0, tasks: SLUGS.map(() => ({ runScores: [] })) },
    });
  });

  test("ranks only under its source's statistics, of which Best@1 is the mean", () => {
    const given = reported([{ tasks: byTask(scores) }, { stat: "best@3", total: 0.6 }]);
    expect(["best@1", "best@3"].map((stat) => row(given, { stat }).score)).toEqual([
      expect.closeTo(0.35),
      0.6,
    ]);
    expect(row(given, { stat: "median" })).toMatchObject({
      ...{ rank: null, score: null, mean: expect.closeTo(0.35) },
      unranked: "Its source gives only its mean and Best@3, and no runs to compute its median from.",
    });
    expect(row(reported([])).unranked).toBe("Its source gives no score of this board's kind.");
  });

  test.each([
    ["a task's score is absent", [{ tasks: byTask(scores.slice(0, 5)), total: 0.5 }], {}],
    ["a category's rate is absent", [{ categories: { Small: 0.5 } }], {}],
    ["its total is over fewer tasks", [{ total: 0.5 }], { covers: SLUGS.slice(1) }],
    [
      "its rates are over other tasks",
      [{ categories: { Small: 1, Large: 1 } }],
      { covers: SLUGS.with(0, "z") },
    ],
  ])("is unranked where %s", (_, stats, fields) => {
    expect(row(reported(stats, fields))).toMatchObject({
      score: null,
      mean: null,
      unranked: expect.any(String),
    });
  });

  test("has no interval from a total or over runs, and no result where no task has one", () => {
    expect(row(reported([{ total: 0.5 }], { covers: SLUGS }))).toMatchObject({ rank: 1, low: null });
    expect(row(reported([{ tasks: byTask(scores) }]), { interval: "runs" })).toMatchObject({
      rank: 1,
      low: null,
    });
    expect(row(reported([{ tasks: byTask(SLUGS.map(() => null)) }]))).toMatchObject({
      score: 0,
      hasResult: false,
    });
  });

  test("pools rounded pass rates as the counts that they were, with Wilson's interval", () => {
    const [low, high] = wilson(4 / 6, 6);
    const rates = reported([{ categories: { Small: 0.5, Large: 0.8 } }], { passRatePrecision: 0.1 });
    expect(row(rates)).toMatchObject({
      ...{ score: expect.closeTo(4 / 6, 9), low: expect.closeTo(low, 9), high: expect.closeTo(high, 9) },
      categories: [{ score: 0.5 }, { score: 0.75, intervalMethod: "wilson" }],
    });
    expect(row(reported([{ total: 0.6 }], { passRatePrecision: 0.001 })).score).toBe(0.6);
  });

  test("has a completion only if every task has one", () => {
    const completion = (shares) => row(reported([{ total: 1 }], { completion: byTask(shares) })).completion;
    expect([completion([1, 1, 1, 0, 0, 0]), completion([1, 1, 1, 1, 1])]).toEqual([0.5, null]);
  });
});

describe("a claim", () => {
  const claim = (score, fields) => ({
    stat: "mean",
    score,
    spread: null,
    precision: 0.1,
    recomputed: null,
    ...fields,
  });
  const runs = runsOf([0.2, 0.4, 0.6]);

  test("is checked under its own statistic, differs only beyond rounding, and never changes the score", () => {
    const claims = [claim(0.9), claim(0.45), claim(0.6, { stat: "best@3" }), claim(0.7, { stat: "best@4" })];
    expect(row(entry({ claims }, runs), { stat: "median" })).toMatchObject({
      score: expect.closeTo(0.4),
      claims: [
        { computed: expect.closeTo(0.4), difference: expect.closeTo(-0.5), differs: true },
        { differs: false },
        { computed: 0.6, differs: false },
        { computed: null, differs: false },
      ],
    });
  });

  test("that came with only some runs is checked against those", () => {
    expect(row(entry({ claims: [claim(0.2, { recomputed: 0.2 })] }, runs)).claims[0].differs).toBe(false);
  });

  test("is not confirmed by being repeated", () => {
    const { claims } = row(reported([{ total: 0.5 }], {}, { claims: [claim(0.5), claim(0.9)] }));
    expect(claims).toMatchObject([{ computed: null }, { computed: 0.5, differs: true }]);
  });
});

describe("a measure", () => {
  const panel = { slug: "p", title: "P", about: "", unit: "score", range: null, source: null };
  const about = { panels: [{ ...panel, measures: ["score", "wit"].map((key) => ({ key, label: key })) }] };
  const figures = { wit: { value: 0.25, spread: null, of: 8 } };

  test("comes from runs under the board's statistic, and a published mean never stands in for that", () => {
    const given = entry(
      { figures },
      runsOf([0, 1], (at, v) => ({ measures: { wit: at + v * 10 } })),
    );
    const under = (stat) => row(given, { about, stat }).measures;
    expect(["mean", "best@2", "best@3"].map(under)).toMatchObject([
      [{ measure: "wit", score: 7.5, computed: true }],
      [{ score: 12.5 }],
      [],
    ]);
  });

  test("is otherwise as published, with Wilson's interval for a share", () => {
    expect(row(entry({ figures }, runsOf([1])), { about }).measures).toMatchObject([
      { score: 0.25, low: wilson(0.25, 8)[0], computed: false },
    ]);
  });
});

describe("a line", () => {
  const result = (fields) =>
    humanResult({
      slug: "people",
      source: SOURCE,
      n: 4,
      hours: 8,
      tasks: SLUGS,
      scope: "some tasks",
      ...fields,
    });
  const withResult = (fields) => board([], { about: { humanResults: [result(fields)] } });

  test("is drawn for a human result on every task, with its evidence", () => {
    expect(withResult({ stat: "best@1" }).baselines).toMatchObject([
      { id: "people", score: 0.7, human: true, n: 4, hours: 8, sources: [SOURCE] },
    ]);
  });

  test.each([
    [{ tasks: null }, "It covers some tasks"],
    [{ tasks: SLUGS.slice(1) }, "It covers some tasks"],
    [{ tasks: [...SLUGS, "z"] }, "It covers some tasks"],
    [{ measure: "wit" }, "measured another way"],
    [{ stat: "best@3" }, "Best@3 only"],
  ])("is not drawn for a human result with %j", (fields, why) => {
    expect(withResult(fields)).toMatchObject({
      baselines: [],
      humanResults: [{ apart: expect.stringContaining(why) }],
    });
  });

  test("of references is human only if every task's is", () => {
    const papers = tasksWith({ reference: 1, kind: "published-result" });
    const human = (tasks) => board([], { tasks }).baselines.map((line) => line.human);
    expect(human(papers)).toEqual([true]);
    expect(human(papers.with(0, task("a", 0, { reference: 1, kind: "reference-solution" })))).toEqual([
      false,
    ]);
    expect(human(papers.with(0, task("a", 0)))).toEqual([]);
  });

  test("is drawn for people's attempts once they are vouched for and cover every task", () => {
    const people = (id, vouched, runs) => entry({ people: { n: 3, vouched } }, runs, id);
    const all = runsOf([0.5]);
    const { baselines } = board([
      people("x", true, all),
      people("y", false, all),
      people("z", true, all.slice(1)),
    ]);
    expect(baselines).toMatchObject([{ id: "x", score: 0.5, n: 3, human: true }]);
  });
});
