import { appendFileSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { startProvider } from "@/runner/gateway/testing/provider";
import { branch, decision, leaf, promptOf, requirementOf } from "@/runner/graders/rubric/testing/judge";
import { tryCommand } from "../testing/run-command";

async function evaluate(...args) {
  const { stdout, error } = await tryCommand("judge", "eval", "--json", ...args);
  return { ...(stdout && JSON.parse(stdout)), error: error?.message };
}

const TYPES = {
  Code: "Code Development",
  More: "Code Development",
  Run: "Code Execution",
  Results: "Result Analysis",
};
const tree = (scores) =>
  branch(
    "All",
    Object.entries(scores).map(([name, score]) => ({ ...leaf(name, TYPES[name]), score })),
  );
const EXPECTED = tree({ Run: 0, Code: 1, More: 0, Results: 1 });

test("stored grades are paired with the true ones by name and order, though all ids are the same", async () => {
  const crashed = tree({ Run: 0, Code: 1, More: 1, Results: 0 });
  crashed.sub_tasks[3].valid_score = false;
  const files = {
    "true/a/0/grading/expected_result.json": EXPECTED,
    "true/b/0/grading/expected_result.json": EXPECTED,
    "results.json": { results: [{ example_id: "a/0", graded_task_tree: crashed }] },
    "code.json": tree({ Code: 1, More: 0 }),
    "other.json": tree({ Code: 1, Run: 0, More: 0, Results: 1 }),
  };
  const dir = folderOf(
    Object.fromEntries(Object.entries(files).map(([name, value]) => [name, JSON.stringify(value)])),
  );
  const against = (name, ...more) => evaluate(`${dir}/true`, "--predictions", `${dir}/${name}`, ...more);

  expect(await against("results.json")).toMatchObject({
    ...{ leaves: 8, compared: 3, unanswered: 5, truePasses: 1, falsePasses: 1, trueFails: 1, falseFails: 0 },
    types: [
      { compared: 2, accuracy: 0.5 },
      { compared: 1, accuracy: 1 },
      { compared: 0, f1: null },
    ],
  });
  expect(await against("code.json", "--only", "b/0", "--code-dev")).toMatchObject({ compared: 2, f1: 1 });
  expect((await against("code.json", "--only", "b/0")).error).toMatch(/2 leaves, and it has 4.*--code-dev/);
  expect((await against("other.json", "--only", "b/0")).error).toMatch(/another rubric: leaf 1 /);
  expect((await against("code.json")).error).toMatch(/no predictions for "a\/0" and "b\/0"/);
  expect((await against("code.json", "--only", "c/0")).error).toMatch(/there is no "c\/0"/);
});

test("a model is asked within the budget, and going on asks only for what is missing", async () => {
  const provider = await startProvider({
    // At this model's price, a call costs 4.5 cents.
    script: (seen) => ({
      text: decision(requirementOf(seen) !== "Run"),
      tokens: { input: 600, output: 9900 },
    }),
  });
  onTestFinished(provider.close);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("ASSAY_UPSTREAMS", `openai=${provider.url}`);
  vi.stubEnv("OPENAI_API_KEY", "sk-only-for-this-test");
  const example = "data/judge_eval/a/0";
  const dir = folderOf({
    "data/papers/a/paper.md": "THE PAPER",
    [`${example}/grading/expected_result.json`]: JSON.stringify({ ...EXPECTED, explanation: "THE ANSWER" }),
    ...{ [`${example}/submission/a.py`]: "THE CODE", [`${example}/submission/reproduce.log`]: "THE LOG" },
    ...{ [`${example}/submission/new.csv`]: "THE OUTPUT", [`${example}/submission/old.csv`]: "THE INPUT" },
    [`${example}/submission/reproduce.log.creation_time`]: "1000000000\n",
  });
  utimesSync(`${dir}/${example}/submission/old.csv`, 999_999_999, 999_999_999);
  const out = tempDir();
  const ask = (budget) => evaluate(dir, "--judge", "openai/gpt-5.4-mini", "--budget", budget, "--out", out);

  const first = await ask("0.1");
  expect(first).toMatchObject({ compared: 2, unanswered: 2, error: expect.stringMatching(/incomplete/) });
  expect(first.costUsd).toBeLessThanOrEqual(0.1);
  provider.requests.length = 0;
  const journal = readdirSync(`${out}/a`).find((name) => name.endsWith(".jsonl"));
  appendFileSync(`${out}/a/${journal}`, '{"kind":"le');

  const second = await ask("5");
  expect(second).toMatchObject({
    compared: 4,
    falsePasses: 1,
    accuracy: 0.75,
    costUsd: 0.09,
    error: undefined,
  });
  expect(provider.requests.map(requirementOf)).toEqual(["Run", "Results"]);
  expect(promptOf(provider.requests[1]).match(/THE [A-Z]+/g)).toEqual(["THE PAPER", "THE LOG", "THE OUTPUT"]);
  expect(JSON.parse(readFileSync(`${out}/a/0.json`, "utf8"))).toMatchObject({
    score: 0.75,
    judge: second.judge,
  });
  expect(await evaluate(dir, "--predictions", out)).toEqual({ ...second, judge: null, costUsd: null });
  expect(await ask("5")).toEqual({ ...second, costUsd: 0 });
});
