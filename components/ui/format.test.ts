import { expect, test } from "vitest";
import { formatShare } from "./format";

test("rounding never makes a share look like all or none", () => {
  expect([0, 0.001, 0.5, 0.999, 1, null].map(formatShare)).toEqual(["0%", "1%", "50%", "99%", "100%", "–"]);
});
