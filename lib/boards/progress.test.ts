import { expect, test } from "vitest";
import { progressOf } from "./progress";

const row = (name, date, score, people = null) => ({ name, date, score, people });

test("the best so far never falls, and people, the undated and the unranked set no record", () => {
  const progress = progressOf([
    row("later, worse", "2026-03-01", 0.4),
    row("same day, worse", "2026-02-01", 0.5),
    row("second", "2026-02-01", 0.6),
    row("first", "2026-01-01", 0.2),
    row("equal", "2026-04-01", 0.6),
    row("people", "2025-12-01", 0.9, { n: 3 }),
    row("undated", null, 1),
    row("unranked", "2026-01-15", null),
  ]);
  expect(progress.map(({ row, record, best }) => [row.name, record, best])).toEqual([
    ["people", false, null],
    ["first", true, 0.2],
    ["second", true, 0.6],
    ["same day, worse", false, 0.6],
    ["later, worse", false, 0.6],
    ["equal", false, 0.6],
  ]);
});
