import { beforeEach, describe, expect, test } from "vitest";
import { attempts } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner, until } from "../testing/scripted-runner";
import { upkeepRounds } from "../upkeep/rounds";
import { dispatch } from "./dispatch";
import { expireLeases } from "./leases";

const portal = usePortal();
let lab;

beforeEach(async () => {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  lab = await portal.lab("a");
});

const runOf = ({ run }) => lab.read(`/runs/${run}`);
const board = async (slug = "bench") =>
  (await portal.visitor.read(`/benchmarks/${slug}/leaderboard`)).entries;

async function started() {
  const runner = await scriptedRunner(portal);
  const submission = await ok(lab.submit());
  const request = await runner.nextRequest();
  await ok(runner.start(request));
  return { runner, submission, request };
}

async function saveWorkspace(runner, request) {
  const archive = agentArchive("left behind");
  await ok(
    runner.request("PUT", `/runner/attempts/${request.attempt}/workspace?hash=${sha256("content")}`, archive),
  );
  return archive;
}

describe("leases", () => {
  test("heartbeats hold one for a day, and the right to upload with it", async () => {
    const { runner, request } = await started();
    portal.ctx.policy.leaseSec = 3600;
    for (let hour = 0; hour < 30; hour++) {
      await ok(runner.send("run.heartbeat", request, { phase: "running" }));
      portal.pass(3500);
      await expireLeases(portal.ctx);
    }
    await saveWorkspace(runner, request);
    expect(await runOf(request)).toMatchObject({ status: "running", attempts: [{ state: "started" }] });
  });

  test("silence loses the attempt; the run is tried again with its seed, and the old grade does not count", async () => {
    const { runner, request } = await started();
    await ok(runner.grade(request, 0.9));
    portal.pass(59);
    await expireLeases(portal.ctx);
    expect((await runOf(request)).status).toBe("running");
    portal.pass(2);
    await expireLeases(portal.ctx);
    expect(await runOf(request)).toMatchObject({
      status: "queued",
      score: null,
      attempts: [{ state: "lost" }],
    });
    expect(await runner.finish(request)).toMatchObject(refused(409));

    await ok(runner.hello());
    const again = await runner.nextRequest();
    expect(again).toMatchObject({ run: request.run, seed: request.seed });
    await ok(runner.finish(again, "failed"));
    expect(await board()).toMatchObject([{ score: 0, hasResult: false }]);
  });

  test("after the portal has been away, every lease gets one full period", async () => {
    const { request } = await started();
    portal.pass(3600);
    const round = upkeepRounds(portal.ctx);
    const statuses = await statusesOver(request, Array(4).fill(round));
    expect(statuses).toEqual(["running", "running", "running", "queued"]);
  });

  /** The run's status after each round, 25 s apart. */
  async function statusesOver(request, rounds) {
    const statuses = [];
    for (const round of rounds) {
      await round();
      statuses.push((await runOf(request)).status);
      portal.pass(25);
    }
    return statuses;
  }

  test("a portal that keeps restarting does not keep another from ending one", async () => {
    const { request } = await started();
    const steady = upkeepRounds(portal.ctx);
    const both = () => upkeepRounds(portal.ctx)().then(steady);
    expect(await statusesOver(request, Array(4).fill(both))).toEqual([
      "running",
      "running",
      "running",
      "queued",
    ]);
  });

  test("a database that answers upkeep, but refuses a runner's writes, costs no lease", async () => {
    const { runner, request } = await started();
    const { db } = portal.ctx;
    const round = upkeepRounds(portal.ctx);
    await db.execute(
      `create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end'`,
    );
    await db.execute("create trigger no_room before insert on receipts execute function no_room()");
    const refusedBeat = async () => {
      const reply = await runner.send("run.heartbeat", request, { phase: "running" });
      expect(reply).toMatchObject(refused(503, /database is full/));
      await round();
    };
    const whileFull = await statusesOver(request, Array(4).fill(refusedBeat)).finally(() =>
      db.execute("drop function no_room cascade"),
    );
    expect(whileFull).toEqual(Array(4).fill("running"));
    expect(await statusesOver(request, [round, round, round])).toEqual(["running", "running", "queued"]);
    // Four refusals in 75 s.
    expect(portal.logged.splice(0).filter(({ outage }) => outage)).toHaveLength(2);
  });

  test("an offer that no runner takes never brings the run closer to being held", async () => {
    const runner = await scriptedRunner(portal, { answers: Array(500).fill(503) });
    const { runs } = await ok(lab.submit());
    for (let round = 0; round < 4; round++) {
      portal.pass(61);
      await expireLeases(portal.ctx);
      await ok(runner.hello());
    }
    const run = await runOf({ run: runs[0].id });
    expect(run.status).toBe("queued");
    expect(run.attempts.map(({ state }) => state)).toEqual(["lost", "lost", "lost", "lost", "offered"]);
  });
});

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

describe("cancelling", () => {
  test("a queued run is no run; one that has begun counts as failed, and its runner is told", async () => {
    await addBenchmark(portal.ctx, { slug: "three", default_stat: "mean" });
    const runner = await scriptedRunner(portal, { slots: 1 });
    const { id } = await ok(lab.submit(undefined, { benchmark: "three" }));
    await runner.complete(0.8);
    const request = await runner.nextRequest();
    await ok(runner.start(request));

    const cancelled = await ok(lab.post(`/submissions/${id}/cancel`));
    expect(cancelled.status).toBe("cancelled");
    expect(cancelled.runs.map(({ status }) => status)).toEqual(["graded", "failed", "cancelled"]);
    expect(await until(() => runner.ofType("run.cancelled")[0])).toMatchObject({ attempt: request.attempt });
    expect(await runner.grade(request, 1)).toMatchObject(refused(409));
    expect(await board("three")).toMatchObject([{ score: 0.4, runs: 2 }]);
    expect(await ok(lab.post(`/submissions/${id}/cancel`))).toEqual(cancelled);
  });

  test("a submission cancelled before anything began leaves no row", async () => {
    const { id } = await ok(lab.submit());
    expect(await board()).toHaveLength(1);
    await ok(lab.post(`/submissions/${id}/cancel`));
    expect(await board()).toEqual([]);
  });

  test("a run that began and is queued again is not dropped for free", async () => {
    const { runner, submission, request } = await started();
    await ok(runner.finish(request, "infrastructure"));
    expect((await ok(lab.post(`/submissions/${submission.id}/cancel`))).runs[0].status).toBe("failed");
  });

  test("a maintainer's cancel costs the lab nothing", async () => {
    const { submission } = await started();
    expect((await ok(portal.maintainer.post(`/submissions/${submission.id}/cancel`))).runs).toMatchObject([
      { status: "cancelled", detail: "Cancelled by a maintainer." },
    ]);
  });

  test("a held run of a cancelled submission is not released", async () => {
    await addBenchmark(portal.ctx, { slug: "two", runs_per_task: 2 });
    const runner = await scriptedRunner(portal, { slots: 1 });
    const { id, runs } = await ok(lab.submit(undefined, { benchmark: "two" }));
    for (let faults = 0; faults < 3; faults++)
      await ok(runner.finish(await runner.nextRequest(), "infrastructure"));
    await ok(lab.post(`/submissions/${id}/cancel`));
    expect(await portal.maintainer.post(`/runs/${runs[0].id}/release`)).toMatchObject(
      refused(409, /cancelled/),
    );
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

describe("logs", () => {
  test("are read on from a cursor, and say when they are complete", async () => {
    const { runner, request } = await started();
    for (const sequence of [0, 1, 2])
      await ok(runner.send("run.log", request, { sequence, source: "agent", text: `${sequence}\n` }));
    const path = `/runs/${request.run}/logs`;
    const first = await lab.read(`${path}?limit=2`);
    expect(first).toMatchObject({ chunks: [{ text: "0\n" }, { text: "1\n" }], more: true, complete: false });
    const second = await lab.read(`${path}?after=${first.next}`);
    expect(second).toMatchObject({ chunks: [{ text: "2\n" }], more: false, complete: false });
    await ok(runner.finish(request, "failed"));
    expect(await lab.read(`${path}?after=${second.next}`)).toEqual({
      chunks: [],
      next: second.next,
      earlier: null,
      more: false,
      complete: true,
    });
  });

  test.each([
    ["outputs", ["agent", "grader"]],
    ["shared", ["agent"]],
  ])("under %s isolation the lab reads %j", async (isolation, sources) => {
    await addBenchmark(portal.ctx, {
      runs_per_task: 1,
      tasks: { only: taskFiles({ assay: { isolation } }) },
    });
    const { runner, request } = await started();
    for (const [sequence, source] of ["agent", "grader"].entries())
      await ok(runner.send("run.log", request, { sequence, source, text: "x" }));
    const read = async (who) =>
      (await who.read(`/runs/${request.run}/logs`)).chunks.map(({ source }) => source);
    expect(await read(lab)).toEqual(sources);
    expect(await read(portal.maintainer)).toEqual(["agent", "grader"]);
  });
});
