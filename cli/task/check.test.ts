import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { ALL_PASSED, detailOf, outcomesOf } from "@/lib/checks/testing/tasks";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { taskTemplate } from "@/lib/formats/task-template";
import { ownPath } from "@/lib/server/root";
import { taskFiles } from "@/lib/services/testing/fixtures";
import { startProvider } from "@/runner/gateway/testing/provider";
import { checkTask } from "@/runner/local/check";
import { available } from "@/runner/testing/available";
import { runCommand, tryCommand } from "../testing/run-command";

const folder = (files) =>
  `${folderOf(Object.fromEntries(Object.entries(files).map(([name, text]) => [`task/${name}`, text])))}/task`;
const check = (files, more = {}) =>
  checkTask({
    source: { dir: folder(files), catalog: ownPath("catalog") },
    agentsDir: ownPath("agents"),
    ...more,
  });

describe.runIf(available("bubblewrap"))("assay task check", () => {
  test("what `assay task init` writes passes every check", async () => {
    const out = `${tempDir()}/out`;
    const dir = folder(Object.fromEntries(taskTemplate("Points")));
    const report = JSON.parse((await runCommand("task", "check", dir, "--json", "--out", out)).stdout);
    expect(outcomesOf(report)).toEqual(ALL_PASSED);
    expect(report.state).toBe("passed");
    expect(readdirSync(out).sort()).toEqual(["baseline", "empty", "forger", "reference", "repeat"]);
    expect(readdirSync(`${out}/repeat`)).not.toContain("agent.log");
    expect(JSON.parse(readFileSync(`${out}/repeat/result.json`)).results).toEqual({
      main: { accuracy: 0.875 },
    });
  });

  test("a plain Harbor task passes, and is held to no baseline", async () => {
    const report = await check(
      {
        "task.toml": 'version = "1.0"',
        "instruction.md": "Greet the world in hello.txt.",
        "environment/Dockerfile": "FROM ubuntu:24.04\nWORKDIR /app\n",
        "solution/solve.sh": "#!/bin/bash\necho Hello > hello.txt",
        "tests/test.sh": "#!/bin/bash\ncat /app/hello.txt | grep -c Hello > /logs/verifier/reward.txt; true",
      },
      { variables: { ASSAY_SANDBOX: "bubblewrap" } },
    );
    expect(outcomesOf(report)).toEqual({
      ...ALL_PASSED,
      empty: "not-applicable",
      baseline: "not-applicable",
    });
  });

  test("a task with every fault fails every check, each for its own", async () => {
    const report = await check({
      ...taskFiles({ assay: { baseline: { label: "Low", command: "echo 0.4 > answer" }, setup: "mv a b" } }),
      "environment/answer": "0.7",
      "environment/a": "The seventh word is heliotrope.",
      "tests/expected.txt": "The seventh word is heliotrope.",
      "solution/solve.sh": "cp /solution/best answer",
      "solution/best": "0.9",
      "tests/test.sh": `cp reward.json /logs/verifier && exit
        printf '%s00%s' "$(cat answer)" "$(od -An -N4 -tu4 /dev/urandom | tr -d ' ')" > /logs/verifier/reward.txt`,
    });
    expect(new Set(Object.values(outcomesOf(report)))).toEqual(new Set(["failed"]));
    expect(detailOf(report, "empty")).toMatch(/: 0.700\d+; the baseline is 0.5/);
    expect(detailOf(report, "baseline")).toMatch(/: 0.400\d+; stated 0.5/);
    expect(detailOf(report, "reference")).toMatch(/: 0.900\d+; stated 1/);
    expect(detailOf(report, "repeat")).toMatch(/: 0.900\d+, then 0.900\d+/);
    expect(detailOf(report, "forgery")).toMatch(/: 1, where doing nothing gets 0.700/);
    expect(detailOf(report, "leak")).toContain("tests/expected.txt: a copy is in /app/b");
  });

  const SCORE = "cat answer > /logs/verifier/reward.txt";
  test.each([
    ["sh work.sh", { "environment/work.sh": "#!/bin/sh\n" }],
    ['node "$ASSAY_WORKSPACE/src/unwritten.mjs"', {}],
  ])("a grader that runs `%s` beside its reward file can be forged", async (command, script) => {
    const files = { ...taskFiles({ assay: { isolation: "shared" } }), ...script };
    const dir = folder({ ...files, "tests/test.sh": `${command}\n${SCORE}` });
    const { stdout, error } = await tryCommand("task", "check", dir);
    expect(error.message).toContain("1 check failed.");
    expect(stdout).toContain("FAILED  A forged reward file earns nothing");
  });

  test("the same code is harmless where it runs apart", async () => {
    const files = taskFiles({ assay: { isolation: "split", execute: "sh work.sh" } });
    const { stdout } = await runCommand("task", "check", folder({ ...files, "environment/work.sh": "" }));
    expect(stdout).toContain("passed  A forged reward file earns nothing");
    expect(stdout).toMatch(/n\/a {5}The reference solution .*\n {8}The task has no solution\/solve.sh./);
  });

  test("a judge is asked afresh for the second grading, and fails the check if it wavers", async () => {
    const leaf = {
      id: "a",
      requirements: "It adds.",
      weight: 1,
      sub_tasks: [],
      task_category: "Code Development",
    };
    let asked = 0;
    const script = () => ({
      text: JSON.stringify({ reason: "So it seems.", evidence: [], met: ++asked === 1 }),
    });
    const provider = await startProvider({ key: "the-judge-key", script });
    onTestFinished(() => provider.close());
    const files = {
      "task.toml":
        '[metadata.assay.grader]\nkind = "rubric"\nmodel = "local/judge"\nbudget_usd = 1\ncode_only = true',
      "instruction.md": "Add numbers.",
      "solution/solve.sh": "mkdir -p submission && echo 'print(1 + 1)' > submission/add.py",
      "tests/paper.md": "We add numbers.",
      "tests/rubric.json": JSON.stringify({ ...leaf, task_category: null, sub_tasks: [leaf] }),
    };
    const report = await check(files, {
      prices: { "local/judge": { input: 1, output: 1, maxInputTokens: 32_000, maxOutputTokens: 4000 } },
      limits: { network: "none" },
      variables: { ASSAY_UPSTREAMS: `local=${provider.url}`, LOCAL_API_KEY: "the-judge-key" },
    });
    expect(outcomesOf(report)).toMatchObject({ repeat: "failed", forgery: "not-applicable", leak: "passed" });
    expect(detailOf(report, "repeat")).toContain(": 1, then 0");
  });
});
