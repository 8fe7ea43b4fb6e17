import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pairLeaves, treesAt } from "@/cli/judge/trees";
import { reportAgreement } from "@/lib/scoring/agreement";
import { leavesOf, scoreNodes, withGrades } from "@/lib/scoring/rubric";
import { readRubric } from "./rubric";
import { sharedPath } from "./testing/shared";

const upstream = (...parts) => sharedPath("upstream/paperbench", ...parts);
const trees = await treesAt(upstream("graded"));

test("the five graded trees recompute at every node", () => {
  expect(trees).toHaveLength(5);
  for (const { name, root } of trees) {
    const scores = scoreNodes(root);
    const wrong = [];
    const check = ({ score, sub_tasks }, place) => {
      if (!(Math.abs((scores.get(place.join(".")).score ?? NaN) - score) < 1e-12))
        wrong.push(place.join("."));
      return sub_tasks.reduce((nodes, child, at) => nodes + check(child, [...place, at + 1]), 1);
    };
    const nodes = check(JSON.parse(readFileSync(upstream("graded", `${name}.json`), "utf8")), []);
    expect({ name, nodes, wrong }).toEqual({ name, nodes: scores.size, wrong: [] });
  }
});

test("all 23 rubrics load, and the 20 test papers have 8,316 leaves", () => {
  const leaves = new Map(
    readdirSync(upstream("papers")).map((paper) => [
      paper,
      leavesOf(readRubric(readFileSync(upstream("papers", paper, "rubric.json")), paper)).length,
    ]),
  );
  const tested = readFileSync(upstream("all.txt"), "utf8").trim().split("\n");
  expect([leaves.size, tested.length]).toEqual([23, 20]);
  expect(tested.reduce((sum, paper) => sum + leaves.get(paper), 0)).toBe(8316);
});

test("the five trees pool 2,693 leaves, on which passing everything is a poor judge", () => {
  const report = reportAgreement(
    trees.map((tree) => ({
      name: tree.name,
      pairs: pairLeaves(
        tree,
        withGrades(tree.root, () => 1),
        false,
      ),
    })),
  );
  expect(report).toMatchObject({ leaves: 2693, compared: 2693, recall: 0.5 });
  expect(report.f1).toBeLessThan(1 / 3);
});
