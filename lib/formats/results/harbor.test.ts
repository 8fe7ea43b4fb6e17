import { expect, test } from "vitest";
import { buildBoard } from "@/lib/boards/build";
import { boardDataOf } from "@/lib/boards/from-results";
import { readResults } from "./index";
import { inputFiles, job, jobResult, read, refusalOf, scoresOf, trial } from "./testing/files";

const fault = (exception_type) => ({ exception_info: { exception_type } });

test("a trial becomes a run, with its cost, its agent's hours and its day", async () => {
  const timed = trial("a", 0.5, {
    agent_result: { cost_usd: 1.25 },
    agent_execution: { started_at: "2026-03-08T01:30:00.123456", finished_at: "2026-03-08T03:00:00.123456" },
    finished_at: "2026-03-08T23:59:00",
  });
  expect(await read(job([timed], 0.5))).toEqual({
    format: "harbor",
    notices: [],
    entries: [
      {
        name: "scout (m1)",
        model: "acme/m1",
        people: null,
        budget: null,
        date: "2026-03-08",
        claims: [{ stat: "mean", score: 0.5, precision: 0 }],
        runs: [
          {
            task: "a",
            run: "trial-a",
            status: "graded",
            values: [{ subtask: null, metric: null, value: 0.5 }],
            costUsd: 1.25,
            hours: 1.5,
          },
        ],
      },
    ],
  });
});

test("field case 8: a job that states 0.9 over rewards of 0.2, 0.4 and 0.6 scores 0.4, with the difference", async () => {
  const results = await read(job([trial("a", 0.2), trial("b", 0.4), trial("c", 0.6)], 0.9));
  const data = boardDataOf(results, null, { normalization: "none", floor: null });
  const [row] = buildBoard(data, { stat: "mean", interval: "expanded", seed: 1, track: null }).entries;
  expect(row.score).toBeCloseTo(0.4, 12);
  expect(row.claims).toMatchObject([{ claimed: 0.9, difference: expect.closeTo(-0.5, 12), differs: true }]);
});

test("no reward is a failure, an exception keeps its reward, and missing trials are counted", async () => {
  const trials = [
    trial("a", null, fault("RewardFileNotFoundError")),
    trial("b", 1, fault("AgentTimeoutError")),
    trial("c", 0),
    trial("d", 1, { ...fault("ApiError"), reward_valid: false }),
  ];
  const { entries, notices } = await read(job(trials, 0.25, { planned: 6 }));
  expect(entries[0].runs.map(({ status }) => status)).toEqual(["failed", "graded", "graded", "failed"]);
  expect(notices).toEqual([
    expect.stringContaining("job/result.json plans 6 trials, and 2 left no result"),
    '2 trials had no reward and counted as failed ("ApiError" and "RewardFileNotFoundError").',
    '1 trial ended in an exception and kept the reward given ("AgentTimeoutError").',
  ]);
});

test("a cost of 0 is unknown, and steps add up only if each is known", async () => {
  const steps = (...costs) => ({ step_results: costs.map((cost_usd) => ({ agent_result: { cost_usd } })) });
  const trials = [
    trial("a", 1, { agent_result: { cost_usd: 0 } }),
    trial("b", 1, steps(1, 2)),
    trial("c", 1, steps(1, null)),
  ];
  expect((await read(job(trials, 1))).entries[0].runs.map(({ costUsd }) => costUsd)).toEqual([null, 3, null]);
});

test("of several rewards, the one named reward is the score unless another is asked for", async () => {
  const files = {
    "j/result.json": jobResult(1, { metrics: [{ reward: 1, lines: 40 }] }),
    "j/a/result.json": trial("a", { reward: 1, lines: 40 }),
  };
  const plain = await read(files);
  expect(plain.entries[0]).toMatchObject({
    claims: [{ score: 1 }],
    runs: [{ values: [{ metric: null, value: 1 }] }],
  });
  expect(plain.notices).toEqual(['The score is "reward". Left out: "lines".']);
  const [chosen] = (await read(files, { metric: "lines" })).entries;
  expect(chosen).toMatchObject({ claims: [{ score: 40 }], runs: [{ values: [{ value: 40 }] }] });
  expect(await refusalOf(files, { metric: "f1" })).toContain(
    'no score named "f1". It has "lines" and "reward"',
  );
});

test("with no main reward each is a metric, and a trial that lacks one is not scored on the rest", async () => {
  const { entries } = await read(
    job([trial("a", { f1: 0.5, recall: 1 }), trial("a", { recall: 1 }, { id: "z" })], null),
  );
  expect(entries[0].runs[1].values).toEqual([
    { subtask: null, metric: "f1", value: null },
    { subtask: null, metric: "recall", value: 1 },
  ]);
});

test("pass@k is a claim about Best@k, and trials listed in the job's own file are read", async () => {
  const totals = { metrics: [{ mean: 0.5 }], pass_at_k: { 2: 1 } };
  const trial_results = [trial("a", 0), trial("a", 1, { id: "again" })];
  const [entry] = (await read({ "result.json": { ...jobResult(2, totals), trial_results } })).entries;
  expect(entry.runs).toHaveLength(2);
  expect(entry.claims.map(({ stat, score }) => [stat, score])).toEqual([
    ["mean", 0.5],
    ["best@2", 1],
  ]);
});

test("a second job adds runs and a copy adds none; a total for part of the runs is checked, then dropped", async () => {
  const first = job([trial("a", 1)], 0.9);
  const copy = job([trial("a", 1)], 0.9, { folder: "copy" });
  expect(await read({ ...first, ...copy })).toEqual(await read(first));

  const second = job([trial("a", 0, { id: "other" })], 0, { folder: "second", id: "job-2" });
  const { entries, notices } = await read({ ...first, ...copy, ...second });
  expect(entries).toMatchObject([{ claims: [], runs: [{ run: "other" }, { run: "trial-a" }] }]);
  expect(notices).toEqual([
    expect.stringMatching(/result.json states 0.9 as the mean of "scout \(m1\)", but its runs give 1/),
  ]);
});

test("one trial with two results is an error that names both files", async () => {
  expect(await refusalOf({ "x/result.json": trial("a", 1), "y/result.json": trial("a", 0) })).toContain(
    'x/result.json and y/result.json give two different results for run "trial-a"',
  );
});

test("only results are opened, and never one that an agent wrote", async () => {
  const opened = [];
  const files = {
    ...job([trial("a", 0)], 0),
    "job/config.json": "{",
    "job/t0/config.json": "{",
    "job/t0/agent/trajectory.json": "{",
    "job/t0/artifacts/result.json": trial("forged", 1),
    "job/unfinished/artifacts/result.json": trial("forged", 1),
  };
  const { results } = await readResults(inputFiles(files, opened));
  expect(opened).toEqual(["job/result.json", "job/t0/result.json"]);
  expect(scoresOf(results.entries[0])).toEqual([["a", 0]]);
});

test("trials saved side by side under other names are all read", async () => {
  const { entries } = await read({
    "saved/result.json": trial("a", 1),
    "saved/result (1).json": trial("b", 0),
  });
  expect(scoresOf(entries[0])).toEqual([
    ["a", 1],
    ["b", 0],
  ]);
});

test.each([
  ["a job's totals alone", jobResult(3, {}), "result.json holds only a Harbor job's totals"],
  [
    "a trial with no task",
    trial("a", 1, { task_name: null }),
    'result.json: a Harbor trial needs "task_name"',
  ],
  ["a reward in words", trial("a", "good"), 'result.json: the reward "reward" is not a number'],
  ["a trajectory", { schema_version: "ATIF-v1.6", steps: [] }, "is an ATIF trajectory, which holds no score"],
  ["a configuration", { jobs_dir: "jobs" }, "is a Harbor configuration"],
])("%s is refused with its reason", async (_, content, reason) => {
  expect(await refusalOf({ "result.json": content })).toContain(reason);
});

test("trials of one agent under different settings are pooled with a notice", async () => {
  const under = (task, reasoning_effort) =>
    trial(task, 1, { config: { agent: { kwargs: { reasoning_effort } } } });
  const noticesFor = async (effort) => (await read(job([under("a", "low"), under("b", effort)], 1))).notices;
  expect(await noticesFor("high")).toEqual([expect.stringContaining("ran with different settings")]);
  expect(await noticesFor("low")).toEqual([]);
});

test("a trial's ctrf.json gives its tests, which make its completion and leave its score", async () => {
  const ctrf = (...statuses) => ({
    results: { tests: statuses.map((status, at) => ({ name: `t${at}`, status })) },
  });
  const results = await read({
    ...job([trial("a", 0), trial("b", 1), trial("c", 0), trial("d", 0)], 0.25),
    "job/t2/verifier/ctrf.json": ctrf(),
    "job/t3/verifier/ctrf.json": ctrf("skipped"),
    "job/t0/verifier/ctrf.json": ctrf("passed", "failed", "skipped", "failed", "failed"),
    "job/t0/agent/verifier/ctrf.json": ctrf("passed"),
    "job/t1/verifier/ctrf.json": "{",
  });
  expect(results.notices).toEqual([
    expect.stringMatching(/tests in job\/t1\/verifier\/ctrf.json are left out/),
  ]);
  const data = boardDataOf(results, null, { normalization: "none", floor: null });
  const [row] = buildBoard(data, { stat: "mean", interval: "expanded", seed: 1, track: null }).entries;
  expect(row.tasks).toMatchObject([
    { score: 0, completion: 0.25 },
    { score: 1, completion: 1 },
    { score: 0, completion: 0 },
    { score: 0, completion: 0 },
  ]);
});
