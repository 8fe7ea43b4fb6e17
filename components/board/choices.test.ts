import { expect, test } from "vitest";
import { switchChoices } from "./choices";

const ran = (...counts) => ({
  aggregates: null,
  tasks: counts.map((count) => ({ score: 1, runScores: new Array(count).fill(1) })),
});
const published = (stats, score = null) => ({
  aggregates: { scores: stats.map((stat) => ({ stat })) },
  tasks: [{ score, runScores: [] }],
});
const choices = (entries, stat = "mean") =>
  switchChoices({ defaultStat: "mean", runsPerTask: 3 }, { stat, interval: { method: "expanded" }, entries });

test("k goes up to the most runs that some entry has on every task", () => {
  expect(choices([ran(9, 2), ran(5, 6)])).toEqual({
    ks: [2, 3, 4, 5],
    stats: ["best@3", "mean", "median", "iqm"],
    idle: [],
    methods: ["expanded", "percentile", "runs"],
  });
  expect(choices([ran(1, 1)])).toMatchObject({ ks: [], idle: ["best@3"] });
  expect(choices([ran(1, 1)], "best@7")).toMatchObject({
    ks: [7],
    idle: ["best@7"],
    methods: ["expanded", "percentile"],
  });
});

test("a statistic that no published total gives is offered, and marked as ranking nobody", () => {
  expect(choices([published(["best@1"])])).toMatchObject({
    ks: [],
    stats: ["best@3", "mean", "median", "iqm"],
    idle: ["best@3", "median", "iqm"],
    methods: ["expanded"],
  });
  expect(choices([published(["mean", "best@3"], 0.5)])).toMatchObject({
    ks: [3],
    methods: ["expanded", "percentile"],
  });
});
