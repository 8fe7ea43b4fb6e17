import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { mapReport, MAX_FOUND, MAX_REPORT_BYTES, parseReport } from "./report";
import { readTaskManifest } from "./task-manifest";

const read = (text, value, more = {}) =>
  mapReport(parseReport(Buffer.from(text)), { values: { a: { x: value } }, ...more }).a.x;
const ALL = { path: "$.v[*]", combine: "mean" };

describe("a value", () => {
  test.each([
    ['{"v": 0}', "$.v", 0],
    ['\ufeff{\r\n"v": -2.5\r\n}', "$.v", -2.5],
    ['[{"n": "p", "v": 1}, {"n": "q", "v": 2}]', "$[?@.n == 'q'].v", 2],
    ['{"v": [0.25, 0.5]}', { ...ALL, scale: 100 }, 37.5],
  ])("in %j at %j is %d", (text, value, expected) => expect(read(text, value)).toBe(expected));

  test.each([
    ["{}", "$.v.mean"],
    ['{"v": null}', "$.v.mean"],
    ['{"v": NaN}', "$.v"],
    ['{"v": -Infinity}', "$.v"],
    ['{"v": 1e999}', "$.v"],
    ['{"v": "--"}', "$.v"],
    ['{"v": -1}', { path: "$.v", scale: 100 }],
    ['{"v": []}', ALL],
    ['{"v": [1, NaN]}', ALL],
    ["{}", "$.constructor"],
  ])("in %j at %j is no result", (text, value) => {
    expect(read(text, value, { no_result: ["--", -1] })).toBeNull();
  });

  test.each([
    ['{"v": "0.5"}', "$.v", /has "0.5" at "\$.v", which is neither a number nor in no_result/],
    ['{"v": true}', "$.v", /has true at/],
    ['{"v": [1]}', "$.v", /has a list or an object at/],
    ['{"v": [1, 2]}', "$.v[*]", /has 2 values at/],
    ['{"v": 1', "$.v", /cut short/],
    ["", "$.v", /empty/],
    ["0.5", "$", /must hold an object or a list/],
  ])("in %j at %j is refused", (text, value, message) => expect(() => read(text, value)).toThrow(message));

  test("a report that is too large or too deep is refused", () => {
    expect(() => read(" ".repeat(MAX_REPORT_BYTES + 1), "$.v")).toThrow(/larger than 16/);
    expect(() => read("[".repeat(1000) + "]".repeat(1000), "$..v")).toThrow(/nests too deeply/);
  });
});

test("the values found are limited over all paths, and a path that is used twice counts once", () => {
  const half = Array(MAX_FOUND / 2 + 1).fill(2);
  const [report, other] = [
    { v: half, w: half },
    { ...ALL, path: "$.w[*]" },
  ];
  expect(mapReport(report, { values: { a: { x: ALL, y: ALL } } })).toEqual({ a: { x: 2, y: 2 } });
  expect(() => mapReport(report, { values: { a: { x: ALL, y: other } } })).toThrow(
    "more than 250,000 values",
  );
});

test("a mean over sub-tasks has a result only if its rule allows for the parts that are missing", () => {
  const mean = ["a.x", "b.x"];
  const values = { a: { x: "$.a" }, b: { x: "$.b" }, c: { whole: { mean }, any: { mean, missing: 0 } } };
  expect(mapReport({ a: 2, b: 4 }, { values }).c).toEqual({ whole: 3, any: 3 });
  expect(mapReport({ a: 2 }, { values }).c).toEqual({ whole: null, any: 1 });
  expect(mapReport({}, { values }).c).toEqual({ whole: null, any: null });
});

test.each([
  [{ x: "$.x" }, /does not say where report.json holds "a.y"/],
  [{ x: "$.x", y: "$.y", z: "$.z" }, /has "a.z", which no sub-task measures/],
  [{ x: "$.x", y: "scores.y" }, /grader.values.a.y is not a JSONPath/],
  [{ x: "$.x", y: { mean: ["a.x", "a.y"] } }, /a.y is a mean over "a.y"/],
  [{ x: "$.x", y: { mean: ["a.x", "b.x"] } }, /a.y is a mean over "b.x"/],
  [{ x: "$.x", y: { path: "$.y", scael: 2 } }, /grader.values.a.y.*scale/],
])("a task with the mapping %j is refused", (a, message) => {
  const subtasks = [{ slug: "a", metrics: [{ slug: "x" }, { slug: "y" }] }];
  const toml = stringify({ metadata: { assay: { subtasks, grader: { kind: "report", values: { a } } } } });
  expect(() => readTaskManifest(Buffer.from(toml), "task")).toThrow(message);
});
