import { expect, test } from "vitest";
import { headlineCaveats, withoutHumanLine } from "./caveats";

const NO_BUDGET = { hours: null, usd: null, hardware: null };

const row = (entry, rank, score, more = {}) => ({
  ...{
    id: entry,
    entry,
    rank,
    score,
    mean: score,
    hasResult: true,
    pending: null,
    people: null,
    track: null,
  },
  ...{ budget: NO_BUDGET, aggregates: null, tasks: [], ...more },
});
const board = (entries, more = {}) => ({
  ...{ stat: "best@3", unit: "score", tasks: [], baselines: [], humanResults: [], entries, ...more },
});

test("a baseline is called out only when it is above every ranked agent", () => {
  const withBaseline = (score) =>
    headlineCaveats(board([row("a", 1, 0.7)], { baselines: [{ id: "baseline", score }] }));
  expect(withBaseline(0.9)).toEqual([
    "The baseline handed to the agents scores 0.900, above every ranked agent.",
  ]);
  expect(withBaseline(0.7)).toEqual([]);
});

test("an unranked agent with the best mean is named", () => {
  const once = (score) => row("once", null, null, { tasks: [{ runScores: [score] }] });
  const leader = row("thrice", 1, 0.9, { mean: 0.4, tasks: [{ runScores: [0.9, 0.2, 0.1] }] });
  expect(headlineCaveats(board([leader, once(0.6)]))).toEqual([
    "1 other agent cannot be ranked by Best@3; the best mean is that of once, 0.600.",
  ]);
  expect(headlineCaveats(board([leader, once(0.3)]))).toEqual(["1 other agent cannot be ranked by Best@3."]);
});

test("field case 24: budgets that differ, or are undisclosed, are said to", () => {
  const on = (...hours) =>
    headlineCaveats(board(hours.map((hours) => row("a", 1, 1, { budget: { ...NO_BUDGET, hours } }))));
  expect(on(12, 24)).toEqual(["Budgets differ between rows."]);
  expect(on(12, null)).toEqual(["Some budgets are undisclosed, and may differ."]);
  expect(on(12, 12)).toEqual([]);
});

test("a missing human line has its reason", () => {
  const people = row("experts", 1, 0.9, { people: { n: 3 } });
  expect(withoutHumanLine(board([]))).toBe("No human baseline is published.");
  const uploaded = row("a", 1, 1, { provenance: "self-reported" });
  expect(withoutHumanLine(board([uploaded]))).toBe("No human baseline is on record here.");
  expect(withoutHumanLine(board([people]))).toContain("no maintainer has vouched");
  expect(withoutHumanLine(board([people], { baselines: [{ human: true }] }))).toBeNull();
  expect(withoutHumanLine(board([], { humanResults: [{ measure: "other" }] }))).toContain("another way");
});
