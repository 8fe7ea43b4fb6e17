import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { readHarborKeys } from "@/lib/formats/harbor-keys";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { classify } from "./classify";

const FILES = { "instruction.md": "1", "environment/data": "1", "tests/test.sh": "1" };
const VALUE = { slug: "value", baseline: 0.5, reference: 1 };

function task({ files = {}, metric = {}, more = [], assay = {}, toml = {} } = {}) {
  const subtasks = [{ slug: "main", metrics: [{ ...VALUE, ...metric }, ...more] }];
  const table = { ...toml, metadata: { assay: { subtasks, ...assay } } };
  const text = stringify(table);
  return {
    spec: readTaskManifest(Buffer.from(text), "only"),
    variables: readHarborKeys(table).variables,
    files: new Map(Object.entries({ ...FILES, "task.toml": text, ...files }).filter(([, is]) => is !== null)),
  };
}

test.each([
  ["rescore", { metric: { baseline: 0.4, reference: 2 } }, "main.value (baseline, reference)"],
  ["rescore", { metric: { direction: "lower" } }, "main.value (direction)"],
  ["rescore", { more: [{ slug: "mean", mean_of: ["value"] }] }, "main.mean"],
  ["rescore", { assay: { title: "New", license: "MIT" } }, "its license setting, its title setting"],
  ["rescore", { files: { "solution/solve.sh": "1", "README.md": "1" } }, "README.md, solution/solve.sh"],
  ["rescore", { toml: { solution: { env: { A: "b" } } } }, "[solution]"],
  ["rescore", { files: { "task.toml": "the same, with a comment" } }, "Nothing that bears"],
  ["regrade", { files: { "tests/test.sh": "2" } }, "tests/test.sh"],
  ["regrade", { metric: { key: "other" } }, "what is measured for main.value"],
  ["regrade", { more: [{ slug: "extra" }] }, "what is measured for main.extra"],
  ["regrade", { toml: { verifier: { timeout_sec: 5 } } }, "its verifier timeout sec setting"],
  ["regrade", { toml: { verifier: { env: { ANSWER: "7" } } } }, "[verifier]"],
  ["rerun", { files: { "instruction.md": "2", "tests/test.sh": "2" } }, "instruction.md"],
  ["rerun", { files: { "environment/data": null } }, "environment/data"],
  ["rerun", { files: { "environment/README.md": "1" } }, "environment/README.md"],
  ["rerun", { files: { "hint.md": "1", "unheard-of": "1" } }, "hint.md, unheard-of"],
  ["rerun", { assay: { setup: "make" } }, "its setup setting"],
  ["rerun", { toml: { agent: { timeout_sec: 5 } } }, "its agent timeout sec setting"],
  ["rerun", { toml: { environment: { env: { A: "b" } } } }, "[environment]"],
])("a %s: %j", (least, change, named) => {
  const found = classify(task(), task(change));
  expect(found.least).toBe(least);
  expect(found.reasons[0]).toContain(named);
});

test("a judge's budget needs no regrade, and its model does", () => {
  const judged = (change) =>
    task({ assay: { grader: { kind: "rubric", model: "a/b", budget_usd: 1, ...change } } });
  expect(classify(judged(), judged({ budget_usd: 2 })).least).toBe("rescore");
  expect(classify(judged(), judged({ model: "a/c" })).least).toBe("regrade");
});

test("reviewers are told a task's title and summary, so those need a regrade there", () => {
  const reviewed = (change) =>
    task({ assay: { grader: { kind: "review", reviewers: ["a/b"], budget_usd: 1 }, ...change } });
  expect(classify(reviewed(), reviewed({ summary: "Another topic." })).least).toBe("regrade");
});

test("a grader that inspects the container cannot grade a saved workspace", () => {
  const inspecting = (files) =>
    task({
      files,
      assay: { inspects: "container", root: true },
      toml: { environment: { docker_image: "a" } },
    });
  expect(classify(inspecting(), inspecting({ "tests/test.sh": "2" }))).toMatchObject({
    least: "rerun",
    reasons: [expect.stringContaining("tests/test.sh"), expect.stringContaining("container")],
  });
});

test("a setting that this release does not know is taken to reach the agent", () => {
  const before = task();
  expect(classify({ ...before, spec: { ...before.spec, other: 1 } }, before).least).toBe("rerun");
});
