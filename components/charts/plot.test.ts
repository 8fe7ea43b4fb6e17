import { expect, test } from "vitest";
import { acrossAxis, FORMATS } from "./plot";

const ticksOf = (kind, values) => acrossAxis(kind, values).ticks.map(FORMATS[kind]);
const days = (...dates) => ticksOf("date", dates.map(Date.parse));

test("costs far apart get a log scale, unless one is $0", () => {
  expect(ticksOf("usd", [0.5, 400])).toEqual(["$0.10", "$1", "$10", "$100", "$1,000"]);
  expect(ticksOf("usd", [0.0002, 0.09])).toEqual(["$0.0001", "$0.001", "$0.01", "$0.10"]);
  expect(acrossAxis("usd", [0, 400])).toMatchObject({ log: false, min: 0, max: 400 });
  expect(acrossAxis("usd", [0])).toMatchObject({ min: 0, max: 1 });
});

test("dates tick on whole days, and on the firsts of months over a longer span", () => {
  expect(days("2026-05-20")).toEqual(["2026-05-20"]);
  expect(days("2026-05-20", "2026-05-22")).toEqual(["2026-05-20", "2026-05-21", "2026-05-22"]);
  expect(days("2025-11-15", "2026-02-10")).toEqual(["2025-12-01", "2026-01-01", "2026-02-01"]);
});
