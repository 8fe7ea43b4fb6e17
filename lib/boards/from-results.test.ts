import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { boardSchema } from "@/lib/contracts/api/boards";
import { boardDataSchema } from "@/lib/contracts/board-data";
import { readReferenceTable } from "@/lib/formats/results/reference-table";
import { readTable } from "@/lib/formats/results/table";
import { buildBoard } from "./build";
import { boardDataOf } from "./from-results";

const HEAD = "entry,task,run,score";
const bytes = (lines) => Buffer.from(lines.join("\n"));

function dataOf(runs, references = null, rules = {}) {
  return boardDataOf(
    readTable(bytes(runs), "runs.csv").results,
    references && readReferenceTable(bytes(references), "ref.csv").rows,
    { normalization: references ? "ratio" : "none", floor: null, ...rules },
  );
}
const boardOf = (data, stat = "mean") => buildBoard(data, { stat, interval: "expanded", track: null });
const rowOf = (...args) => boardOf(dataOf(...args)).entries[0];

test("the data and the board keep to their contracts", () => {
  const data = dataOf(
    [`${HEAD},cost_usd,claimed`, "A b,Task 1,1,4,2,4"],
    ["task,reference,baseline", "Task 1,8,2"],
  );
  expect(boardDataSchema.parse(data)).toEqual(data);
  const board = boardOf(data);
  expect(boardSchema.parse(board)).toEqual(board);
  expect(board).toMatchObject({
    baselines: [{ score: 0.25 }, { score: 1, human: false }],
    entries: [
      { entry: "A b", provenance: "self-reported", score: 0.5, costUsd: 2, tasks: [{ task: "Task 1" }] },
    ],
  });
});

test("field case 8: a claim of 0.9 over runs of 0.2, 0.4 and 0.6 scores 0.4, and the difference is shown", () => {
  const runs = [`${HEAD},claimed`, "a,t,1,0.2,0.9", "a,t,2,0.4,", "a,t,3,0.6,"];
  const claims = [
    { claimed: 0.9, computed: expect.closeTo(0.4), difference: expect.closeTo(-0.5), differs: true },
  ];
  expect(rowOf(runs)).toMatchObject({ score: expect.closeTo(0.4), claims });
  expect(rowOf(runs, ["task,reference", "t,0.5"])).toMatchObject({ score: expect.closeTo(0.8), claims });
});

test("an infrastructure run is left out, and a disqualified one is missing", () => {
  const runs = [`${HEAD},status`, "a,t,1,1,", "a,t,2,1,disqualified", "a,t,3,0,infrastructure"];
  expect(rowOf(runs)).toMatchObject({ score: 0.5, runs: 2, completion: 0.5 });
});

test("a failed run's bare row adds no sub-task or metric", () => {
  const runs = [
    `${HEAD},subtask,metric,status`,
    "a,t,1,1,x,m,",
    "a,t,1,1,y,m,",
    "a,t,2,,,,failed",
    "a,t,3,0,x,,failed",
  ];
  const { tasks } = rowOf(runs);
  expect(tasks).toMatchObject([{ runScores: [1, 0, 0], subtasks: [{ subtask: "x" }, { subtask: "y" }] }]);
});

test("the most specific reference serves each metric", () => {
  const runs = [`${HEAD},subtask,metric`, ...["x,m", "x,n", "y,m", "y,n"].map((part) => `a,t,1,1,${part}`)];
  const { tasks } = dataOf(runs, ["task,subtask,metric,reference", "t,,,1", "t,,m,2", "t,x,,3", "t,x,m,4"]);
  expect(tasks[0].subtasks.map(({ metrics }) => metrics.map(({ reference }) => reference))).toEqual([
    [4, 3],
    [2, 1],
  ]);
});

test("scores with no names take the only sub-task and metric that the references name", () => {
  const references = ["task,subtask,metric,reference,direction", "t,s,loss,0.25,lower"];
  expect(rowOf([HEAD, "a,t,1,0.2"], references)).toMatchObject({ score: 1.25, completion: 1 });
});

test("only primary sub-tasks score, all count towards completion, and a task that nobody ran is left out", () => {
  const references = ["task,subtask,reference,primary", "t,x,2,true", "t,y,2,", "t,unrun,2,", "other,x,2,"];
  expect(rowOf([`${HEAD},subtask`, "a,t,1,1,x", "a,t,1,9,y"], references)).toMatchObject({
    score: 0.5,
    completion: 2 / 3,
  });
});

test("a task or a primary metric with no reference is named", () => {
  const runs = [`${HEAD},metric`, "a,t,1,1,m", "a,t,1,1,n"];
  expect(() => rowOf(runs, ["task,reference", "T,1"])).toThrow('no row for the task "t"');
  expect(() => rowOf(runs, ["task,metric,reference", "t,m,1"])).toThrow('metric "n": reference is missing');
});

test.each(["__proto__", "constructor"])("%s is an ordinary name", (name) => {
  const runs = [`${HEAD},subtask,metric`, `${name},${name},${name},0.5,${name},${name}`];
  expect(rowOf(runs)).toMatchObject({ entry: name, score: 0.5, completion: 1 });
});

test("entries that share no tasks are refused before their board is laid out", () => {
  const runs = Array.from({ length: 1500 }, (_, i) => `e${i},t${i},1,1`);
  expect(() => dataOf([HEAD, ...runs])).toThrow("come to 2,250,000; the limit is 2,000,000");
});

describe("for any table", () => {
  const value = fc.option(
    fc.integer({ min: 0, max: 999 }).map((n) => n / 370),
    { nil: "" },
  );
  const run = fc.tuple(value, value);
  const task = fc.array(run, { minLength: 4, maxLength: 6 });
  const tables = fc.integer({ min: 5, max: 11 }).chain((count) => {
    const tasks = fc.array(task, { minLength: count, maxLength: count });
    return fc.array(tasks, { minLength: 1, maxLength: 3 });
  });
  const rowsOf = (table, copies = 1) =>
    table.flatMap((tasks, e) =>
      tasks.flatMap((runs, t) =>
        runs.flatMap((values, r) =>
          values.flatMap((score, s) =>
            Array.from({ length: copies }, (_, copy) => `e${e},t${t},${r},${score},s${s}-${copy},${r / 7}`),
          ),
        ),
      ),
    );
  const dataFrom = (rows) => dataOf([`${HEAD},subtask,cost_usd`, ...rows]);
  const figures = (data, stat) =>
    boardOf(data, stat)
      .entries.toSorted((a, b) => a.id.localeCompare(b.id))
      .map(({ score, low, high }) => ({ score, low, high }));
  const stats = fc.constantFrom("best@3", "mean", "median", "iqm");
  const check = (...args) => fc.assert(fc.property(...args), { seed: 12, numRuns: 20 });

  test("the order of the rows changes no byte", () => {
    const orders = tables
      .map((table) => rowsOf(table))
      .chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));
    check(orders, stats, (both, stat) => {
      const [given, shuffled] = both.map((rows) => JSON.stringify(boardOf(dataFrom(rows), stat)));
      expect(shuffled).toBe(given);
    });
  });

  test("Best@k grows with k, and Best@1 is the mean", () => {
    check(tables, (table) => {
      const data = dataFrom(rowsOf(table));
      const curve = [1, 2, 3, 4].map((k) => figures(data, `best@${k}`));
      expect(curve[0]).toEqual(figures(data, "mean"));
      curve.slice(1).forEach((rows, k) => {
        rows.forEach(({ score }, at) => expect(score).toBeGreaterThanOrEqual(curve[k][at].score - 1e-12));
      });
    });
  });

  test("copying sub-tasks narrows no interval", () => {
    check(tables, stats, (table, stat) => {
      const near = (figure) => (figure === null ? null : expect.closeTo(figure, 10));
      const once = figures(dataFrom(rowsOf(table)), stat);
      expect(figures(dataFrom(rowsOf(table, 5)), stat)).toEqual(
        once.map(({ score, low, high }) => ({ score: near(score), low: near(low), high: near(high) })),
      );
    });
  });
});
