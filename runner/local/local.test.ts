import { appendFileSync, chmodSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { describeReport } from "@/cli/task/describe";
import { folderOf, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { startProvider } from "../gateway/testing/provider";
import { branch, decision, leaf } from "../graders/rubric/testing/judge";
import { available } from "../testing/available";
import { processesWith, uniqueSleep } from "../testing/processes";
import { runTask } from ".";

const TASK = {
  "task.toml": `[agent]\ntimeout_sec = 50
[[metadata.assay.subtasks]]\nslug = "main"\nmetrics = [{ slug = "sum", key = "reward", baseline = 2, reference = 8 }]`,
  "instruction.md": "Write a number in answer.",
  "environment/answer": "2",
  "solution/solve.sh": "cp /solution/best answer; echo $ASSAY_SEED",
  "solution/best": "8",
  "tests/test.sh": 'cp answer "$ASSAY_VERIFIER_LOGS/reward.txt"',
};
const track = (slug, seconds) =>
  `[[tracks]]\nslug = "${slug}"\nname = "A track"\ntime_sec = ${seconds}\ncpus = 1\nmemory_mb = 512\ndisk_mb = 64\n`;
const benchmark = (task = TASK, more = {}) =>
  folderOf({
    "benchmark.toml": `name = "Sums"\nsummary = "Sums."\nnormalization = "gap"\nfloor = -1\n${track("long", 90)}${track("short", 40)}`,
    ...Object.fromEntries(Object.entries(task).map(([name, content]) => [`tasks/sum/${name}`, content])),
    ...more,
  });
const agentOf = (command, more = "") =>
  folderOf({ "agent.toml": `name = "mine"\ncommand = '''${command}'''\n${more}` });

const run = (dir, agent, { variables = {}, source = {}, ...more } = {}) =>
  runTask({
    source: { dir, catalog: ownPath("catalog"), ...source },
    variables: { ASSAY_SANDBOX: "bubblewrap", ASSAY_GPUS: "none", ...variables },
    agent,
    ...more,
  });

it("refuses what it cannot or may not run, before anything starts", async () => {
  const dir = `${benchmark()}/tasks/sum`;
  const paid = agentOf("true", 'model = "openai/gpt-5"\nsecrets = ["OPENAI_API_KEY"]');
  const cases = [
    [() => run(`${dir}/tests`, "empty"), "has no task.toml"],
    [() => run(dir, "orcale"), "Give oracle, empty"],
    [() => run(dir, "empty", { track: "shrot" }), 'did you mean "short"'],
    [() => run(dir, "empty", { out: dir }), "is not empty"],
    [() => run(`${benchmark(TASK, { "prepare.mjs": "throw 1" })}/tasks/sum`, "empty"), "--prepare"],
    [
      () => run(dir, agentOf("true", 'secrets = ["MINE"]'), { variables: { MINE: "a long value" } }),
      "--secret MINE",
    ],
    [() => run(dir, paid), "The agent needs OPENAI_API_KEY"],
    [() => run(dir, "empty", { variables: { ASSAY_SANDBOX: "none" } }), "add --unsandboxed"],
  ];
  for (const [start, message] of cases) await expect(start()).rejects.toThrow(message);
});

describe.runIf(available("bubblewrap"))("a task that is run with no portal", () => {
  it("takes its benchmark's track and rules, shows the oracle the solution, and keeps the run's files", async () => {
    const out = path.join(tempDir(), "out");
    const report = await run(`${benchmark()}/tasks/sum`, "oracle", { seed: 7, track: "short", out });
    expect(report).toMatchObject({
      status: "graded",
      score: 1,
      baseline: 0,
      normalization: "gap",
      limits: { timeSec: 40 },
    });
    const kept = (name) => readFileSync(path.join(out, name), "utf8");
    expect([kept("workspace/answer"), kept("agent.log"), JSON.parse(kept("result.json"))]).toEqual([
      "8",
      "7\n",
      report,
    ]);
    expect(describeReport(report).join("\n")).toMatch(
      /^Score: 1\. The baseline scores 0\.[^]*main +sum +8 +2 +8 +1\n/,
    );
  });

  it("shows another agent neither the solution nor the task's folder, and scrubs its secret", async () => {
    const dir = folderOf(TASK);
    // Or its permissions alone would keep the sandbox's user out.
    chmodSync(dir, 0o755);
    const agent = agentOf(
      `echo $MINE; cat /solution/best /agent/solution/best ${dir}/solution/best > /app/seen`,
      'secrets = ["MINE"]',
    );
    const out = path.join(tempDir(), "out");
    const variables = { MINE: "a-long-value", ASSAY_SANDBOX_FOLDERS: dir };
    const report = await run(dir, agent, { out, secrets: ["MINE"], variables, limits: { network: "none" } });
    expect(report).toMatchObject({ score: 0.25, normalization: "ratio", limits: { timeSec: 50 } });
    expect(readFileSync(path.join(out, "workspace/seen"), "utf8")).toBe("");
    expect(readFileSync(path.join(out, "agent.log"), "utf8")).not.toContain("a-long-value");
  });

  it("is refused a GPU that the machine lacks, and can be tried with none", async () => {
    const dir = benchmark();
    appendFileSync(path.join(dir, "benchmark.toml"), "gpus = 1\n");
    const tryWith = (gpus) => run(`${dir}/tasks/sum`, "oracle", { track: "short", limits: { gpus } });
    await expect(tryWith(undefined)).rejects.toThrow(/needs 1 GPU.*--gpus 0/);
    expect(await tryWith(0)).toMatchObject({ status: "graded", score: 1 });
  });

  it("leaves no process and no file when it is interrupted", async () => {
    const [sleep, scratch, interruption] = [uniqueSleep(), tempDir(), new AbortController()];
    const [dir, agent] = [benchmark(), agentOf(`sleep ${sleep} & echo started; wait`)];
    vi.stubEnv("TMPDIR", scratch);
    onTestFinished(() => void vi.unstubAllEnvs());
    const running = run(`${dir}/tasks/sum`, agent, {
      signal: interruption.signal,
      onLog({ source, text }) {
        if (source === "agent" && text.includes("started")) interruption.abort(new Error("Interrupted"));
      },
    });
    await expect(running).rejects.toThrow("Interrupted");
    expect([processesWith(sleep), readdirSync(scratch)]).toEqual([[], []]);
  });

  it("asks again only the leaf whose judge fails, and gives a range for it", async () => {
    const dir = folderOf({
      "task.toml":
        '[metadata.assay.grader]\nkind = "rubric"\nmodel = "openai/gpt-5"\nbudget_usd = 1\ncode_only = true',
      "instruction.md": "Add numbers.",
      "environment/submission/add.py": "def add(a, b): return a + b\n",
      "tests/paper.md": "We add numbers.",
      "tests/rubric.json": JSON.stringify(branch("All", [leaf("It garbles."), leaf("It adds.")])),
    });
    let passes = 0;
    const provider = await startProvider({
      key: "the-judge-key",
      script: ({ body }) =>
        JSON.stringify(body).includes("It adds.")
          ? (passes++, { text: decision(true) })
          : { text: "No idea." },
    });
    onTestFinished(() => provider.close());
    const report = await run(dir, "empty", {
      source: { judges: ["local/judge"] },
      prices: { "local/judge": { input: 1, output: 1, maxInputTokens: 32_000, maxOutputTokens: 4000 } },
      limits: { network: "none" },
      variables: { ASSAY_UPSTREAMS: `local=${provider.url}`, LOCAL_API_KEY: "the-judge-key" },
    });
    expect(report).toMatchObject({
      status: "infrastructure",
      score: null,
      range: { low: 0.5, high: 1 },
      attempts: 3,
    });
    expect([passes, report.costUsd.judges > 0]).toEqual([1, true]);
    expect(describeReport(report)[0]).toBe("Grading incomplete: between 0.5 and 1 (a model's judgment).");
  });
});
