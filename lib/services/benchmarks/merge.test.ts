import fc from "fast-check";
import { expect, test } from "vitest";
import { keepEdits } from "./merge";

test.each([
  ["both changed one field", { a: 1 }, { a: 2 }, { a: 3 }, { a: 2 }],
  ["each changed another field", { a: 1, b: 1 }, { a: 2, b: 1 }, { a: 1, b: 3 }, { a: 2, b: 3 }],
  ["a field was emptied", { a: { b: 1 } }, { a: null }, { a: { b: 2 } }, { a: null }],
  ["both added one key", {}, { a: { b: 1 } }, { a: { b: 2, c: 2 } }, { a: { b: 1 } }],
  ["a pair of numbers is one value", [0, 1], [0, 5], [-1, 1], [0, 5]],
  ["texts keep the stored order", ["2", "1", "x"], ["1", "2", "x"], ["2", "1", "0"], ["1", "2", "0"]],
  ["a list with twins is one value", ["a"], ["a", "a"], ["b"], ["a", "a"]],
  ["a key is a property of Object", { a: 1 }, { a: 2 }, { a: 1, constructor: 1 }, { a: 2, constructor: 1 }],
])("when %s", (_, last, stored, next, expected) => {
  expect(keepEdits(last, stored, next)).toEqual(expected);
});

test("each field is the edit where there is one, and otherwise the catalog's", () => {
  const table = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.nat(2), { noNullPrototype: true });
  fc.assert(
    fc.property(table, table, table, (last, stored, next) => {
      const merged = keepEdits(last, stored, next);
      for (const key of "abc") expect(merged[key]).toBe(stored[key] === last[key] ? next[key] : stored[key]);
    }),
    { seed: 1 },
  );
});
