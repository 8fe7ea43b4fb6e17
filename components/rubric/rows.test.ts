import { expect, test } from "vitest";
import { filterNodes, moveFor, treeRows } from "./rows";

const leaf = (grade, type = "Code Development", overridden = false) => ({ grade, type, overridden });
const NODES = [
  ["1", "The model is trained", null],
  ["1.1", "with Adam", leaf(1)],
  ["1.2", "for ten epochs", null],
  ["1.2.1", "on the small set", leaf(0, "Code Execution", true)],
  ["2", "Adam beats the baseline", leaf(null, "Result Analysis")],
  ["10", "The seed is fixed", leaf(0)],
].map(([path, requirement, leaf]) => ({ path, requirement, leaf }));

test.each([
  [{ show: "failed" }, "1 1.2 1.2.1 10"],
  [{ show: "failed", type: "Code Development" }, "10"],
  [{ show: "ungraded" }, "2"],
  [{ show: "overridden" }, "1 1.2 1.2.1"],
  [{ q: " ADAM " }, "1 1.1 2"],
  [{ q: "trained small" }, "1 1.2 1.2.1"],
  [{ q: "1" }, "1 1.1 1.2 1.2.1"],
  [{ q: "(" }, ""],
  [{ show: "constructor" }, "1 1.1 1.2 1.2.1 2 10"],
])("the filter %j keeps its leaves with their ancestors", (filters, paths) => {
  const kept = filterNodes(NODES, { show: "", type: "", q: "", ...filters });
  expect(kept.map(({ path }) => path).join(" ")).toBe(paths);
});

test("a closed node hides all below it, and keys move through what is left", () => {
  expect(treeRows(NODES, (path) => path === "1.2").map(({ node }) => node.path)).toEqual(["1", "2", "10"]);
  const rows = treeRows(NODES, (path) => path === "1");
  expect(rows.map(({ level, place, siblings }) => `${level}:${place}/${siblings.count}`).join(" ")).toBe(
    "1:1/3 2:1/2 2:2/2 1:2/3 1:3/3",
  );
  const pressed = (key) => rows.map((_, at) => moveFor(key, rows, at)).map((move) => move.to ?? move.open);
  expect(pressed("ArrowDown")).toEqual([1, 2, 3, 4, 4]);
  expect(pressed("ArrowRight")).toEqual([1, 1, true, 3, 4]);
  expect(pressed("ArrowLeft")).toEqual([false, 0, 0, 3, 4]);
  expect([moveFor("End", rows, 0), moveFor("Enter", rows, 0), moveFor("Tab", rows, 0)]).toEqual([
    { to: 4 },
    "choose",
    null,
  ]);
});
