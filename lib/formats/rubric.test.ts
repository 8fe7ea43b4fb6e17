import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_RUBRIC_DEPTH, MAX_RUBRIC_NODES, reportOnRubric } from "./rubric";
import { refusalFrom } from "./testing/refusal";

const [CODE, RUN] = ["Code Development", "Code Execution"];
const leaf = (score, weight = 1, task_category = CODE) => ({
  id: "same",
  weight,
  score,
  task_category,
  sub_tasks: [],
});
const parent = (sub_tasks, weight = 1) => ({ id: "same", weight, score: 0.99, sub_tasks });
const report = (tree, codeDev = false) => reportOnRubric(tree, "tree.json", codeDev);

const TREE = parent([parent([leaf(1, 3), leaf(0, 1, RUN)], 2), parent([leaf(1, 1, RUN)], 5), leaf(0)]);

test("a parent is the weighted mean of its children, whatever it stores and though ids repeat", () => {
  expect(report(TREE)).toMatchObject({
    score: (2 * 0.75 + 5) / 8,
    stated: 0.99,
    leaves: { total: 4, passed: 2, failed: 2, ungraded: 0 },
    types: [
      { type: CODE, score: 2 / 3 },
      { type: RUN, score: 5 / 7 },
    ],
  });
});

test("Code-Dev drops other leaves, and the parents that this empties", () => {
  expect(report(TREE, true)).toMatchObject({ score: 2 / 3, stated: null, leaves: { total: 2 } });
  expect(refusalFrom(() => report(parent([leaf(1, 1, RUN)]), true))).toContain('no "Code Development" leaf');
});

test("a parent whose weights sum to 0 scores 0, and still weighs in its own parent", () => {
  expect(report(parent([parent([leaf(1, 0)]), leaf(1)])).score).toBe(0.5);
});

test("a leaf whose judge crashed gives a range, unless it weighs nothing", () => {
  const crashed = (weight) => ({ ...leaf(0, weight), valid_score: false });
  expect(report(parent([leaf(1), parent([crashed(1)])]))).toMatchObject({
    ...{ score: null, low: 0.5, high: 1 },
    ungraded: [{ path: "2.1", id: "same" }],
  });
  expect(report(parent([leaf(1), crashed(0)]))).toMatchObject({ score: 1, leaves: { ungraded: 1 } });
});

test("the tree is found inside a judge's output", () => {
  expect(report({ score: 0.1, graded_task_tree: TREE })).toEqual(report(TREE));
});

test("however the ungraded leaves turn out, the score lies in the range", () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.tuple(fc.constantFrom(0, 1, null), fc.nat(3)).map(([score, weight]) => leaf(score, weight)),
      fc
        .tuple(fc.array(tie("node"), { minLength: 1, maxLength: 4 }), fc.nat(3))
        .map(([nodes, weight]) => parent(nodes, weight)),
    ),
  }));
  fc.assert(
    fc.property(node, fc.infiniteStream(fc.nat(1)), (branch, grades) => {
      const tree = parent([branch, leaf(1)]);
      const { low, high } = report(tree);
      const { score } = report(JSON.parse(JSON.stringify(tree), (_, value) => value ?? grades.next().value));
      expect([low <= score, score <= high, low >= 0, high <= 1]).toEqual([true, true, true, true]);
    }),
    { seed: 5 },
  );
});

const nested = (depth) => Array.from({ length: depth - 1 }).reduce((inner) => parent([inner]), leaf(1));

test.each([
  ["no grades", parent([leaf(undefined)]), "invalid: tree.json is a rubric that has not been graded"],
  ["no tree", [1], "invalid: tree.json is not a rubric tree"],
  [
    "half a point",
    parent([leaf(1), parent([leaf(0.5)])]),
    'node 2.1 ("same"): a leaf\'s "score" must be 0 or 1',
  ],
  ["a negative weight", parent([leaf(1, -1)]), 'node 1 ("same"): "weight" must be a number from 0'],
  ["a mistyped type", parent([leaf(1, 1, "Code Dev")]), '"task_category" is "Code Dev"'],
  ["a node that is text", parent(["x"]), "node 1: a node must be an object"],
  ["too many levels", nested(100_000), "too-large"],
  ["too many nodes", parent(Array(MAX_RUBRIC_NODES).fill(leaf(1))), "too-large"],
])("a file with %s is refused", (_, tree, reason) => {
  expect(refusalFrom(() => report(tree))).toContain(reason);
});

test("a tree at the limit of depth is read", () => {
  expect(report(nested(MAX_RUBRIC_DEPTH)).score).toBe(1);
});
