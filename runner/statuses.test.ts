import { readFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LOG_LIMIT_BYTES, LOG_TAIL_PERIOD_SEC } from "./attempt/ration";
import { available } from "./testing/available";
import { agentBundle, COPY_ANSWER, HELD_OUT } from "./testing/bundles";
import { Rig } from "./testing/rig";

const answer = (text) => `echo ${text} > /app/answer`;
const containing = (text) => expect.stringContaining(text);

describe.runIf(available("bubblewrap"))("how an attempt ends", () => {
  let rig;
  beforeAll(async () => {
    rig = await Rig.create();
    await rig.start();
  });
  afterAll(() => rig.close());

  test("a whole attempt reports its steps in order, and saves the workspace before the grade", async () => {
    const run = await rig.run({
      agent: `cat /app/prepared; ${answer(0.7)}`,
      task: {
        assay: { setup: "echo setting up; echo ready > prepared" },
        grader: `echo grading; ${COPY_ANSWER}`,
      },
    });
    // These come whenever a period has passed.
    const isPeriodic = ({ event }) =>
      event?.type === "run.heartbeat" || (event?.type === "run.usage" && !event.data.agentEnd);
    const story = run.calls
      .filter((call) => !isPeriodic(call))
      .map(({ event, method, path }) =>
        event ? [event.type, event.data.source].join(" ").trim() : `${method} ${path.split("/").at(-1)}`,
      );
    expect(story.filter((step) => step.startsWith("run."))).toEqual([
      "run.log setup",
      "run.started",
      "run.log agent",
      "run.usage",
      "run.log grader",
      "run.graded",
      "run.finished",
    ]);
    expect(story.indexOf("PUT workspace")).toSatisfy((at) => at > 0 && at < story.indexOf("run.log grader"));
    expect(run.all("log").map(({ sequence }) => sequence)).toEqual([0, 1, 2]);
    expect(run.log()).toBe("ready\n");
    expect(run.outcome).toEqual({ status: "graded", detail: null, score: 0.7, reason: "finished" });
    expect(Object.keys(run.all("finished")[0].timings).sort()).toEqual(
      ["fetchMs", "setupMs", "agentMs", "saveMs", "gradeMs"].sort(),
    );

    const saved = await run.unpack("workspace");
    expect(readFileSync(path.join(saved, "answer"), "utf8")).toBe("0.7\n");
  });

  test.concurrent.for([
    ["an agent that crashes", { agent: `${answer(0.4)}; exit 3` }, { score: 0.4, reason: "crashed" }],
    ["an agent whose program is missing", { agent: "no-such-program" }, { score: 0.1, reason: "crashed" }],
    ["a score of zero", { agent: answer(0) }, { score: 0 }],
    [
      "a shared grader that exits 1 with a reward",
      { task: { assay: { isolation: "shared" }, grader: `${COPY_ANSWER}; exit 1` } },
      { score: 0.1 },
    ],
    ["a grader that needs bash", { task: { grader: `[[ 1 == 1 ]] && ${COPY_ANSWER}` } }, { score: 0.1 }],
    [
      "agent code that fails under split isolation",
      { task: { assay: { isolation: "split", execute: `${answer(0.3)}; exit 1` } } },
      { score: 0.3 },
    ],
  ])("graded: %s", async ([, what, outcome]) => {
    expect((await rig.run(what)).outcome).toMatchObject({ status: "graded", detail: null, ...outcome });
  });

  test("graded: code that runs beside the answers cannot give them away as names of tests", async () => {
    const report = (tests) =>
      JSON.stringify({ results: { tests: tests.map(([name, status]) => ({ name, status })) } });
    const own = report([
      ["first", "failed"],
      ["second", "skipped"],
    ]);
    const forged = report([
      ["KEY", "failed"],
      ["second", "passed"],
      ["first", "failed"],
      ["first", "passed"],
    ]);
    const grader = `echo '${own}' > /logs/verifier/ctrf.json; sh code.sh; ${COPY_ANSWER}`;
    const run = await rig.run({
      agent: "cp code.sh /app",
      agentFiles: {
        "code.sh": `echo '${forged}' | sed "s/KEY/$(cat /tests/key.txt)/" > /logs/verifier/ctrf.json`,
      },
      task: { assay: { isolation: "shared" }, grader },
    });
    expect(run.all("graded")[0].notes.tests.map(Object.values)).toEqual([
      ["first", false],
      ["second", true],
      ["Unnamed test 1", true],
      ["Unnamed test 2", false],
    ]);
  });

  test("graded: one valid value is enough, and the others are null", async () => {
    const subtasks = ["a", "b"].map((slug) => ({ slug, metrics: [{ slug: "score", key: slug }] }));
    const grader = `echo '{"a": 0.5, "b": NaN}' > /logs/verifier/reward.json`;
    const run = await rig.run({ task: { assay: { subtasks }, grader } });
    expect(run.all("graded")[0].results).toEqual({ a: { score: 0.5 }, b: { score: null } });
  });

  test.concurrent.for([
    ["no valid value", { agent: answer("nan") }, "no valid result"],
    ["what makes the reward unreadable", { agent: answer("nonsense") }, "works on the starting files"],
    ["what makes the reward huge", { agent: "head -c 3M /dev/zero > /app/answer" }, "larger than"],
    [
      "what crashes a grader that works on the starting files, once they are set up",
      {
        agent: "rm /app/prepared",
        task: { assay: { setup: "touch prepared" }, grader: `[ -e prepared ] || exit 9; ${COPY_ANSWER}` },
      },
      "exited with code 9",
    ],
    [
      "what fails tests that then write no reward, as their task says",
      { task: { assay: { isolation: "shared", fails_without_reward: true }, grader: "exit 1" } },
      "The tests failed",
    ],
  ])("failed: the agent leaves %s", async ([, what, detail]) => {
    const run = await rig.run(what);
    expect(run.outcome).toMatchObject({ status: "failed", detail: containing(detail) });
    expect(run.steps).toEqual(["started", "usage", "finished"]);
  });

  test.concurrent.for([
    ["crashes", { grader: "exit 9" }, "exited with code 9"],
    ["exits 1 after a reward", { grader: `${COPY_ANSWER}; exit 1` }, "exited with code 1"],
    ["lacks a program", { grader: "no-such-program", assay: { fails_without_reward: true } }, "code 127"],
    ["writes no reward", { grader: "true" }, "neither reward.json nor reward.txt"],
    ["times out", { grader: "sleep 600", toml: { verifier: { timeout_sec: 0.2 } } }, "time limit"],
  ])("infrastructure: the grader %s on the starting files too", async ([, task, detail]) => {
    const run = await rig.run({ task });
    expect(run.outcome).toMatchObject({ status: "infrastructure", detail: containing(detail) });
    expect(run.label("workspace")).toBeDefined();
  });

  test.concurrent.for([
    ["the set-up fails", { task: { assay: { setup: "exit 4" } } }, "set-up exited with code 4"],
    [
      "the set-up times out",
      { task: { assay: { setup: "sleep 600" }, toml: { environment: { build_timeout_sec: 0.2 } } } },
      "time limit",
    ],
    [
      "the task must be built",
      { task: { files: { "environment/Dockerfile": "FROM x\nRUN true" } } },
      "Line 2 of environment/Dockerfile is a RUN",
    ],
    [
      "the task has a Dockerfile beside its image",
      {
        task: {
          toml: { environment: { docker_image: "localhost/a" } },
          files: { "environment/Dockerfile": "FROM x" },
        },
      },
      "cannot run images",
    ],
    ["the task needs a GPU", { task: { toml: { environment: { gpus: 1 } } } }, "GPU"],
    ["the track has a GPU", { limits: { gpus: 1 } }, "GPU"],
    ["task.toml is broken", { task: { files: { "task.toml": "[" } } }, "task.toml"],
    [
      "the starting files pass the disk limit",
      { task: { files: { "environment/big": "x".repeat(2 << 20) } }, limits: { diskMb: 1 } },
      "starting files alone",
    ],
  ])("infrastructure, before the start: %s", async ([, what, detail]) => {
    const run = await rig.run(what);
    expect(run.outcome).toMatchObject({ status: "infrastructure", detail: containing(detail) });
    expect(run.steps).toEqual(["finished"]);
  });

  test.for([
    ["missing", async () => undefined, "answered 404"],
    ["another one", async () => (await agentBundle("echo other")).archive, "content hash"],
    ["not an archive", async () => Buffer.from("<html>"), "could not be fetched"],
  ])("infrastructure, before the start: the agent's bundle is %s", async ([, archive, detail]) => {
    // One that is not in the cache.
    const run = await rig.prepare({ agent: "echo never fetched" });
    run.serve("agent", await archive());
    await run.send();
    expect((await run.ended()).outcome).toMatchObject({
      status: "infrastructure",
      detail: containing(detail),
    });
    expect(run.steps).toEqual(["finished"]);
  });

  test.for([{ isolation: "outputs" }, { isolation: "split", execute: "true" }])(
    "failed: a grader under $isolation isolation writes a placeholder and then crashes",
    async (assay) => {
      const grader = `echo 0 > /logs/verifier/reward.txt; [ -e answer ] || exit 3; ${COPY_ANSWER}`;
      const run = await rig.run({ agent: "rm /app/answer", task: { assay, grader } });
      expect(run.outcome).toMatchObject({ status: "failed", detail: containing("exited with code 3") });
    },
  );

  test.for([
    ["failed", "cat /tests/key.txt > /logs/verifier/reward.json"],
    ["graded", `printf '{"reward": 1, "%s": 1}' $(cat /tests/key.txt) > /logs/verifier/reward.json`],
  ])("%s: a shared task's reward file is quoted only in the grader's log", async ([status, code]) => {
    const run = await rig.run({
      agent: "cp code.sh /app",
      agentFiles: { "code.sh": code },
      task: { assay: { isolation: "shared" }, grader: `sh code.sh || ${COPY_ANSWER}` },
    });
    expect(run.outcome.status).toBe(status);
    expect(run.log("grader")).toContain(HELD_OUT);
    expect(run.log("runner") + run.outcome.detail).not.toContain(HELD_OUT);
  });

  test("a request that names a workspace is only graded", async () => {
    const first = await rig.run({ agent: answer(0.7) });
    const again = await rig.prepare({ agent: answer(0.2), workspace: first.label("workspace").hash });
    again.serve("workspace", first.archive("workspace"));
    await again.send();
    await again.ended();
    expect(again.outcome).toMatchObject({ status: "graded", score: 0.7 });
    expect(again.steps).toEqual(["started", "graded", "finished"]);
    // The task is in the cache by now.
    expect(again.calls.filter(({ event }) => !event).map(({ method, path }) => [method, path])).toEqual([
      ["GET", `/api/v1/runner/attempts/${again.request.attempt}/workspace`],
    ]);
  });

  test("a flood of output is cut short, keeps its end, and does not stop the agent", async () => {
    const run = await rig.run({ agent: `yes | head -c 100M; echo the last word; ${answer(0.7)}` });
    expect(run.log().indexOf("\n[The log limit of 8 MB is reached.")).toBe(LOG_LIMIT_BYTES);
    const periods = Math.ceil(run.lastReport.agentEnd.durationMs / (LOG_TAIL_PERIOD_SEC * 1000));
    expect(run.log().length).toBeLessThan(LOG_LIMIT_BYTES + periods * 20_000);
    expect(run.log().endsWith("y\nthe last word\n")).toBe(true);
    expect(run.outcome.score).toBe(0.7);
  });
});
