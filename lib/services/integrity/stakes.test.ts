import { expect, test } from "vitest";
import { stakeOf } from "./stakes";

const setters = (stat, scores, missing = 0) =>
  scores.filter((_, at) => stakeOf(stat, scores, at, missing).kind === "sets");

test.each([
  ["the best of three", "best@3", [0.2, 0.9, 0.5], [0.9]],
  ["all but the two lowest of five", "best@3", [0.1, 0.2, 0.3, 0.4, 0.5], [0.3, 0.4, 0.5]],
  ["each of those that tie", "best@3", [1, 1, 0.4], [1, 1]],
  ["none, of too few to have one", "best@3", [0.9, 0.8], []],
  ["none that scores as a missing result does", "best@3", [0, 0, 0], []],
  ["every result, under a mean", "mean", [0.2, 0, 0.5], [0.2, 0.5]],
])("a task's score is set by %s", (_, stat, scores, expected) => {
  expect(setters(stat, scores)).toEqual(expected);
});

test("a disqualified run takes the board's floor, and is not left out", () => {
  expect(stakeOf("mean", [0.5, -0.5], 1, -1)).toEqual({ kind: "sets", stat: "mean", now: 0, without: -0.25 });
  expect(stakeOf("best@3", [0.2, 0.9, 0.5], 1, 0)).toMatchObject({ now: 0.9, without: 0.5 });
});
