import { expect, test } from "vitest";
import { jsonLines, metrRun, read, refusalOf, scoresOf } from "./testing/files";

const file = (...rows) => ({ "runs.jsonl": jsonLines(rows) });

test("an entry is an alias at one time limit, and people are a human entry", async () => {
  const started_at = Date.parse("2026-01-05T23:00:00Z");
  const { format, entries } = await read(
    file(
      metrRun("r1", 0.2, {
        time_limit: 1800,
        started_at,
        completed_at: started_at + 7_200_000,
        generation_cost: 0,
      }),
      metrRun("r2", 0.4, { time_limit: 7200, generation_cost: 3 }),
      metrRun(9, 0.8, {
        alias: "human",
        time_limit: 0,
        started_at: 0,
        completed_at: 28_800_000,
        dollar_equivalent: 300,
      }),
    ),
  );
  expect(format).toBe("metr");
  expect(entries).toMatchObject([
    {
      name: "M1 (2 h)",
      model: "M1",
      people: null,
      budget: { hours: 2 },
      runs: [{ costUsd: 3, hours: null }],
    },
    { name: "M1 (30 min)", budget: { hours: 0.5 }, date: "2026-01-06", runs: [{ costUsd: null, hours: 2 }] },
    {
      name: "human",
      model: null,
      people: { n: null },
      budget: null,
      date: null,
      runs: [{ run: "9", costUsd: 300, hours: 8 }],
    },
  ]);
});

test("the continuous score counts under either name, and pass or fail never stands in for a missing one", async () => {
  const { entries, notices } = await read(
    file(
      metrRun("a", undefined, { score_cont: 0.3, score_binarized: 0 }),
      metrRun("b", undefined, { score_binarized: 1 }),
      metrRun("c", null, { score_binarized: 1 }),
    ),
  );
  expect(scoresOf(entries[0]).map(([, score]) => score)).toEqual([0.3, 1, null]);
  expect(notices).toEqual(["runs.jsonl: 1 run had no score and counted as failed."]);
});

test("one line, an array and a repeated line all read alike", async () => {
  const run = metrRun(1, 0.5);
  const expected = await read(file(run));
  expect(await read({ "runs.json": [run] })).toEqual(expected);
  expect(await read(file(run, { ...run, run_id: "1" }))).toEqual(expected);
});

test.each([
  [metrRun(null, 1), 'runs.jsonl, line 2: a METR run needs "run_id"'],
  [metrRun(2, "high"), 'runs.jsonl, line 2: "score" must be a number or null'],
  [metrRun(1, 0), 'runs.jsonl gives two different results for run "1"'],
])("a bad second row is refused: %j", async (row, reason) => {
  expect(await refusalOf(file(metrRun(1, 1), row))).toContain(reason);
});

test("a first row with no alias is a fault in a METR file, not a sign of a table", async () => {
  const rows = [metrRun(1, 1, { alias: undefined }), metrRun(2, 1)];
  expect(await refusalOf(file(...rows))).toContain('line 1: a METR run needs "alias"');
});

test("a no-break space does not split an entry", async () => {
  const rows = [metrRun(1, 1, { alias: "M 1" }), metrRun(2, 1, { alias: "M\u00a01" })];
  expect((await read(file(...rows))).entries).toMatchObject([{ name: "M 1" }]);
});

test("a file cut short names its last line", async () => {
  const cut = jsonLines([metrRun(1, 1), metrRun(2, 1), metrRun(3, 1)]).slice(0, -9);
  expect(await refusalOf({ "runs.jsonl": cut })).toContain("runs.jsonl, line 3, is cut short");
});
