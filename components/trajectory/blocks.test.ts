import { expect, test } from "vitest";
import { blocksOf } from "./blocks";

test("results are shown with their calls, in whatever order they came", () => {
  const parts = ["call a", "argument", "call b", "tools", "result b", "result a", "result"].map(
    (words, part) => {
      const [kind, call] = words.split(" ");
      return { part, kind, call };
    },
  );
  const blocks = blocksOf(parts).map(({ part, given, results }) =>
    [part, ...given, ...results].map(({ part }) => part),
  );
  expect(blocks).toEqual([[0, 1, 5], [2, 4], [6], [3]]);
});
