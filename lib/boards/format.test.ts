import { expect, test } from "vitest";
import { formatDifference, formatScore } from "./format";

test("zero is a result, and has no sign", () => {
  expect([0, -0.0001, -0.25, null].map((value) => formatScore(value))).toEqual([
    "0.000",
    "0.000",
    "−0.250",
    "–",
  ]);
  expect([0.0001, 0.25].map((value) => formatDifference(value))).toEqual(["0.000", "+0.250"]);
});
