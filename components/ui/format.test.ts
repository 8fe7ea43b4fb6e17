import { expect, test } from "vitest";
import { formatDifference, formatScore } from "@/lib/boards/format";
import { formatShare } from "./format";

test("rounding never makes a share look like all or none", () => {
  expect([0, 0.001, 0.5, 0.999, 1, null].map(formatShare)).toEqual(["0%", "1%", "50%", "99%", "100%", "–"]);
});

test("zero is a result, and has no sign", () => {
  expect([0, -0.0001, -0.25, null].map((value) => formatScore(value))).toEqual([
    "0.000",
    "0.000",
    "−0.250",
    "–",
  ]);
  expect([0.0001, 0.25].map((value) => formatDifference(value))).toEqual(["0.000", "+0.250"]);
});
