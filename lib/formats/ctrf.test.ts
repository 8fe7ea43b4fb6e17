import { expect, test } from "vitest";
import { readCtrf } from "./ctrf";

const ctrf = (tests) => readCtrf(Buffer.from(`\uFEFF${JSON.stringify({ results: { tests } })}`));

test("a CTRF report gives its tests, but for the skipped", () => {
  const statuses = ["passed", "failed", "skipped", "pending", "other"];
  expect(ctrf(statuses.map((status) => ({ name: ` a\0\n${status}`, status })))).toEqual([
    { name: "a passed", passed: true },
    ...["failed", "pending", "other"].map((status) => ({ name: `a ${status}`, passed: false })),
  ]);
  expect(ctrf([{ name: `a${"😀".repeat(200)}`, status: "passed" }])[0].name).toBe(`a${"😀".repeat(149)}`);
});

test.each([
  [undefined, "no list at results.tests"],
  [[{ status: "passed" }], "no name for test 1"],
  [[{ name: "a", status: "ok" }], "a status that is none of"],
  [Array(1001).fill({ name: "a", status: "passed" }), "more than 1,000 tests"],
])("a CTRF report is refused whole: %#", (tests, reason) => {
  expect(() => ctrf(tests)).toThrow(reason);
});
