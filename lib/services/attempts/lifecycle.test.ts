import { describe, expect, test } from "vitest";
import { attempts, runners as runnerRows } from "@/lib/db";
import { lockName } from "@/lib/db/lock";
import { sha256 } from "@/lib/formats/signature";
import { createFlow } from "../flow";
import { ok, refused } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { until, untilBlocked } from "../testing/until";
import { dispatch } from "./dispatch";
import { saveWorkspace, useAttempts } from "./testing/scene";

const portal = usePortal();
const { lab, runOf, board, started } = useAttempts(portal);

describe("our own faults", () => {
  test("after three, the run is held and left out; a maintainer releases it with the same seed", async () => {
    const { runner, request: first } = await started();
    await ok(runner.finish(first, "infrastructure", "No image."));
    for (const number of [2, 3])
      await ok(runner.finish(await runner.nextRequest(), "infrastructure", `No image on try ${number}.`));

    expect(await runOf(first)).toMatchObject({
      status: "infrastructure",
      score: null,
      detail: expect.stringMatching(/Held.*No image on try 3/),
      canRelease: false,
      submission: { status: "finished" },
    });
    expect(await board()).toMatchObject([{ rank: null, score: null, runs: 0 }]);

    expect(await lab.post(`/runs/${first.run}/release`)).toMatchObject(refused(403));
    await ok(portal.maintainer.post(`/runs/${first.run}/release`));
    expect(await portal.maintainer.post(`/runs/${first.run}/release`)).toMatchObject(refused(409));
    await runner.complete(0.7);
    expect(new Set(runner.ofType("run.requested").map(({ seed }) => seed))).toEqual(new Set([first.seed]));
    expect(await board()).toMatchObject([{ rank: 1, score: 0.7, runs: 1 }]);
  });

  test("a runner that is stopped on purpose is no fault, however often", async () => {
    const runner = await scriptedRunner(portal);
    await ok(lab.submit());
    for (let stops = 0; stops < 4; stops++) {
      const ending = { status: "infrastructure", detail: null, timings: { laterMs: 1 }, stopped: true };
      await ok(runner.send("run.finished", await runner.nextRequest(), ending));
    }
    await runner.complete(0.7);
    expect(await board()).toMatchObject([{ score: 0.7 }]);
  });

  test("a run goes to another runner before it goes back to the one that failed it", async () => {
    const { runner: broken, request } = await started();
    const healthy = await scriptedRunner(portal, { name: "healthy" });
    await ok(broken.finish(request, "infrastructure"));
    expect((await runOf(request)).attempts.map(({ runner }) => runner)).toEqual(["scripted", "healthy"]);
    await ok(healthy.finish(await healthy.nextRequest(), "infrastructure"));
    expect((await runOf(request)).attempts).toHaveLength(3);
  });

  test("what a runner said of one is for the lab, not the public", async () => {
    const { runner, submission, request } = await started();
    await ok(runner.finish(request, "infrastructure", "/srv/runner is full."));
    for (const path of [`/runs/${request.run}`, `/submissions/${submission.id}`]) {
      expect(JSON.stringify(await lab.read(path))).toContain("/srv/runner");
      expect(JSON.stringify(await portal.visitor.read(path))).not.toContain("/srv/runner");
    }
  });

  test("a retry waits its turn", async () => {
    portal.ctx.policy.retryDelaySec = 5;
    const { runner, request } = await started();
    await ok(runner.finish(request, "infrastructure"));
    expect((await runOf(request)).attempts).toHaveLength(1);
    portal.pass(5);
    await dispatch(portal.ctx);
    expect((await runOf(request)).attempts).toHaveLength(2);
  });

  test("once the workspace is safe, only the grading is repeated", async () => {
    const { runner, request } = await started();
    const archive = await saveWorkspace(runner, request);
    await ok(runner.finish(request, "infrastructure", "The grader is down."));

    const again = await runner.nextRequest();
    expect(again.workspace).toBe(sha256("content"));
    expect(await ok(runner.request("GET", `/runner/attempts/${again.attempt}/workspace`))).toEqual(archive);
    await ok(runner.start(again));
    expect(await runOf(request)).toMatchObject({
      status: "grading",
      attempts: [{ gradeOnly: false }, { gradeOnly: true }],
    });
  });
});

describe("handing out runs", () => {
  test("no run goes out twice, and no runner gets more than its slots", async () => {
    await addBenchmark(portal.ctx, { slug: "wide", runs_per_task: 10 });
    await ok(lab.submit(undefined, { benchmark: "wide" }));
    const runners = [
      await scriptedRunner(portal, { name: "one", slots: 0 }),
      await scriptedRunner(portal, { name: "two", slots: 0 }),
    ];
    await Promise.all(runners.flatMap((runner) => [1, 2, 3].map(() => ok(runner.hello({ slots: 3 })))));

    const offers = await portal.ctx.db.select().from(attempts);
    expect(runners.map(({ id }) => offers.filter(({ runnerId }) => runnerId === id).length)).toEqual([3, 3]);
    expect(new Set(offers.map(({ runId }) => runId)).size).toBe(6);
  });

  test("portals hand out one at a time, and give a runner no more than its slots", async ({ skip }) => {
    skip(!portal.databaseUrl, "The embedded database has one connection.");
    await addBenchmark(portal.ctx, { slug: "wide", runs_per_task: 10 });
    await scriptedRunner(portal, { slots: 0 });
    await ok(lab.submit(undefined, { benchmark: "wide" }));
    const { db } = portal.ctx;
    // A hello would hand them out at once.
    await db.update(runnerRows).set({ slots: 3 });
    let portals;
    await db.transaction(async (holder) => {
      await lockName(holder, "dispatch");
      portals = Promise.all([1, 2].map(() => dispatch({ ...portal.ctx, flow: createFlow() })));
      await untilBlocked(portal.ctx, portals, 2);
      expect(await db.$count(attempts)).toBe(0);
    });
    await portals;
    expect(await db.$count(attempts)).toBe(3);
  });

  test("a submission whose last runs finish at the same moment is finished", async () => {
    await addBenchmark(portal.ctx, { slug: "wide", runs_per_task: 8 });
    const runner = await scriptedRunner(portal);
    const { id } = await ok(lab.submit(undefined, { benchmark: "wide" }));
    await until(() => runner.accepted.length === 8);
    await Promise.all(runner.ofType("run.requested").map((request) => ok(runner.finish(request, "failed"))));
    expect((await lab.read(`/submissions/${id}`)).status).toBe("finished");
  });

  test("with no runner online, the submission says so and waits", async () => {
    const runner = await scriptedRunner(portal);
    portal.pass(46);
    const { id, status, waiting } = await ok(lab.submit());
    expect({ status, waiting }).toEqual({
      status: "queued",
      waiting: expect.stringContaining("No runner is online"),
    });
    await ok(runner.hello());
    await runner.complete(1);
    expect(await lab.read(`/submissions/${id}`)).toMatchObject({ status: "finished", waiting: null });
  });

  test("a task may ask for less than its track allows, never for more", async () => {
    const files = taskFiles();
    files["task.toml"] += "\n[agent]\ntimeout_sec = 30\n[environment]\nmemory_mb = 9000\n";
    await addBenchmark(portal.ctx, { slug: "asks", tasks: { only: files } });
    const runner = await scriptedRunner(portal);
    await ok(lab.submit(undefined, { benchmark: "asks" }));
    expect((await runner.nextRequest()).limits).toMatchObject({ timeSec: 30, memoryMb: 512 });
  });
});

test("usage may come at any time; only the agent's end begins the grading", async () => {
  const { runner, request } = await started();
  const usage = (cpuSec) => ({ cpuSec, peakMemoryMb: null, diskMb: null });
  await ok(runner.send("run.usage", request, { usage: usage(1) }));
  expect(await runOf(request)).toMatchObject({ status: "running", attempts: [{ usage: usage(1) }] });
  await ok(
    runner.send("run.usage", request, {
      usage: usage(2),
      agentEnd: { reason: "finished", exitCode: 0, durationMs: 5 },
    }),
  );
  expect(await runOf(request)).toMatchObject({ status: "grading", attempts: [{ usage: usage(2) }] });
});
