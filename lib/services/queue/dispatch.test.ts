import { expect, test } from "vitest";
import { runnerPaths } from "@/lib/contracts/protocol";
import { PortalClient } from "@/runner/portal/client";
import { expireLeases } from "../attempts/leases";
import { DAY_SEC, HOUR_SEC } from "../context";
import { QUIET_SEC } from "../notices/send";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";
import { upkeepRounds } from "../upkeep/rounds";
import { HOURLY, LONGER, saveAndGrade, useQueue } from "./testing/scene";

const portal = usePortal();
const { lab, bench, usedHours, mails, runnerWith } = useQueue(portal);

test("labs take turns in the order that they are shown, across dispatches", async () => {
  await bench(3);
  const other = await portal.lab("b");
  const first = await ok(lab.submit());
  const second = await ok(other.submit());
  expect(second.queuePosition).toBe(2);
  expect((await lab.read(`/submissions/${first.id}`)).runs.map((run) => run.queuePosition)).toEqual([
    1, 3, 5,
  ]);
  const { items } = await portal.maintainer.read("/queue");

  const runner = await runnerWith();
  await runner.complete(...items.map(() => null));
  expect(runner.ofType("run.requested").map(({ run }) => run)).toEqual(items.map(({ id }) => id));
});

test("a run waits for a runner with its provider and a free GPU, and an old runner goes on with plain work", async () => {
  await bench(1);
  await addBenchmark(portal.ctx, { slug: "gpu", tracks: [{ ...HOURLY, gpus: 1, budget_usd: 5 }] });
  const price = { input: 1, output: 2, maxInputTokens: 1000, maxOutputTokens: 100 };
  await ok(portal.maintainer.put("/prices", { id: "local/small", price }));
  const old = await scriptedRunner(portal, { name: "old" });
  const { id } = await ok(
    lab.submit(agentArchive("m", "true", { model: "local/small" }), { benchmark: "gpu" }),
  );
  await ok(lab.submit());
  await old.complete(1);

  const gpus = ["GPU-a", "GPU-b"].map((uuid) => ({ uuid, model: "H100", memoryMb: 81559, driver: "570" }));
  const runner = await runnerWith({ slots: 5, gpus, version: "9.9.9" }, { name: "new" });
  expect((await lab.read(`/submissions/${id}`)).waiting).toMatch(/^No runner that lists the provider local/);
  await ok(runner.hello({ providers: ["local"] }));
  const [one, two] = [await runner.nextRequest(), await runner.nextRequest()];
  expect([...one.gpus, ...two.gpus].sort()).toEqual(["GPU-a", "GPU-b"]);
  expect(one.grant.models).toEqual([{ id: "local/small", price }]);
  expect(await lab.read(`/submissions/${id}`)).toMatchObject({ waiting: null, queuePosition: 1 });

  await ok(runner.finish(two, "infrastructure", "Xid 79."));
  expect(await runner.nextRequest()).toMatchObject({ run: two.run, gpus: two.gpus });
  expect(old.accepted).toHaveLength(1);
  expect((await portal.maintainer.read("/runners")).items).toMatchObject([
    { version: "9.9.9", gpus, holds: [{}, {}], faultCount: 1, faults: [{ detail: "Xid 79." }] },
    { name: "old", protocol: 1, holds: [], faultCount: 0 },
  ]);
});

test("a cluster is sent more GPU runs than it has devices, and they wait there at no cost", async () => {
  await bench(2, { tracks: [{ ...HOURLY, gpus: 2 }] });
  const { id } = await ok(lab.submit());
  const slurm = (perNode) => ({ name: "Slurm", gpus: [{ model: "h100", memoryMb: null, perNode }] });
  const runner = await runnerWith({ slots: 5, scheduler: slurm(1) });
  const whyWaiting = async () => (await lab.read(`/submissions/${id}`)).waiting;
  expect(await whyWaiting()).toMatch(/^No runner with 2 GPUs is online/);

  await ok(runner.hello({ scheduler: slurm(2) }));
  const [one, two] = [await runner.nextRequest(), await runner.nextRequest()];
  expect(one.gpus).toBeUndefined();
  expect(one.steps).toEqual({ taskSec: 600, installs: false, preparesAgent: false });
  const wait = (request) =>
    ok(runner.send("run.heartbeat", request, { phase: "preparing", waiting: "Full." }));
  await Promise.all([one, two].map(wait));
  expect(await whyWaiting()).toBe("Full.");
  expect(await lab.read(`/runs/${one.run}`)).toMatchObject({
    usedSec: null,
    attempts: [{ waiting: "Full." }],
  });

  await ok(runner.start(one));
  await wait(one);
  expect((await lab.read(`/runs/${one.run}`)).attempts).toMatchObject([{ waiting: null }]);
  portal.pass(61);
  await expireLeases(portal.ctx);
  expect((await lab.read(`/runs/${one.run}`)).detail).toMatch(/^Tried again after a fault/);
  expect((await lab.read(`/runs/${two.run}`)).detail).toBe("The runner stopped reporting.");
  expect(await whyWaiting()).not.toContain("Full.");
});

test("an attempt's key signs for that attempt alone, through a rotation, and ends with it or its runner", async () => {
  await bench(2);
  await ok(lab.submit());
  const runner = await runnerWith({ slots: 2 });
  const [own, other] = [await runner.nextRequest(), await runner.nextRequest()];
  const { key } = await ok(runner.request("GET", `/runner/attempts/${own.attempt}/key`));
  const { signal } = new AbortController();
  const jobOf = (keyOf) =>
    new PortalClient({ portalUrl: portal.url, id: runner.id, secrets: [key], keyOf }, portal.ctx.clock);
  const tries = async (keyOf) => {
    const job = jobOf(keyOf);
    const replies = [];
    for (const request of [own, other]) {
      const { body } = runner.signedEvent("run.heartbeat", request, { phase: "preparing" });
      replies.push(await job.postEvent(crypto.randomUUID(), body, signal));
      for (const part of ["secrets", "key"])
        replies.push(await job.call("GET", runnerPaths.attempt(request.attempt, part), null, signal));
    }
    replies.push(await job.hello({ url: null, slots: 9, sandbox: "bubblewrap", advice: null }, signal));
    replies.push(await job.call("POST", runnerPaths.poll, { waitSec: 0 }, signal));
    return replies.map(({ status }) => status);
  };
  for (let twice = 0; twice < 2; twice++) await ok(portal.maintainer.post(`/runners/${runner.id}/secret`));
  expect(await tries(own.attempt)).toEqual([200, 200, 200, 401, 401, 401, 401, 401]);
  for (const claimed of [other.attempt, undefined]) expect(await tries(claimed)).toEqual(Array(8).fill(401));

  const settle = (spentNanoUsd) => {
    const path = runnerPaths.attempt(own.attempt, "allowance");
    return jobOf(own.attempt).call("POST", path, { wantNanoUsd: 0, spentNanoUsd }, signal);
  };
  portal.pass(2 * DAY_SEC);
  expect((await tries(own.attempt)).slice(0, 3)).toEqual([200, 200, 200]);
  portal.pass(61);
  await expireLeases(portal.ctx);
  portal.pass(DAY_SEC - 1);
  expect((await tries(own.attempt)).slice(0, 3)).toEqual([409, 409, 409]);
  expect(await settle(5)).toMatchObject({ status: 200, body: { grantedNanoUsd: 5 } });
  portal.pass(2);
  expect(await settle(9)).toMatchObject({ status: 409, summary: expect.stringMatching(/key has expired/) });

  await ok(portal.maintainer.delete(`/runners/${runner.id}`));
  expect(await tries(own.attempt)).toEqual(Array(8).fill(401));
});

test("a task that needs more GPUs than its track gives is refused, in a submission and in an extension", async () => {
  const files = taskFiles();
  files["task.toml"] += "\n[environment]\ngpus = 1\n";
  const tracks = [{ ...HOURLY, gpus: 1 }, LONGER, { ...HOURLY, slug: "cpu" }];
  await bench(1, { tasks: { only: files }, tracks });
  const runner = await runnerWith({
    gpus: [{ uuid: "GPU-a", model: "H100", memoryMb: 81559, driver: "570" }],
  });
  const { id } = await ok(lab.submit());
  await saveAndGrade(runner, await runner.begin(), 1);

  const stored = await portal.stored();
  expect(await lab.submit(undefined, { track: "cpu" })).toMatchObject(
    refused(400, /"only" needs 1 GPU, and the track "cpu" gives 0/),
  );
  expect(await lab.post(`/submissions/${id}/extend`)).toMatchObject(refused(400, /"longer" gives 0/));
  expect(await portal.stored()).toEqual(stored);
});

test("a run that was handed back goes to a free runner, and waits for another only after a fault", async () => {
  await bench(1);
  const busy = await runnerWith({}, { name: "busy" });
  await ok(lab.submit(agentArchive("long")));
  await busy.begin();
  const runner = await runnerWith();
  const [{ id }] = (await ok(lab.submit())).runs;
  const handBack = async (why) => {
    const ending = { status: "infrastructure", detail: "Handed back.", timings: {}, ...why };
    await ok(runner.send("run.finished", await runner.begin(), ending));
  };
  const attempts = async () => (await lab.read(`/runs/${id}`)).attempts.length;

  await handBack({ needsLab: true });
  await ok(lab.post(`/runs/${id}/resume`));
  expect(await attempts()).toBe(2);
  await handBack({ stopped: true });
  expect(await attempts()).toBe(3);
  await handBack({});
  expect(await attempts()).toBe(3);
  expect((await portal.maintainer.read("/runners")).items.map((one) => one.faultCount)).toEqual([0, 1]);
});

test("a runner that is drained, or drains itself, finishes what it holds and gets no more", async () => {
  await bench(2);
  const runner = await runnerWith();
  const { id } = await ok(lab.submit());
  await ok(portal.maintainer.patch(`/runners/${runner.id}`, { drained: true }));
  await runner.complete(1);
  await ok(runner.hello({ draining: true }));
  await ok(portal.maintainer.patch(`/runners/${runner.id}`, { drained: false }));
  expect((await lab.read(`/submissions/${id}`)).waiting).toContain("being drained");
  await ok(runner.hello());
  await runner.complete(1);
});

test("field case 11: after silence the run is lost, its slot freed, its quota refunded once, and its owner told", async () => {
  await bench(1);
  const runner = await runnerWith();
  await ok(lab.submit());
  const lose = async () => {
    const request = await runner.begin();
    portal.pass(QUIET_SEC + 1);
    await Promise.all([expireLeases(portal.ctx), expireLeases(portal.ctx)]);
    expect((await portal.maintainer.read("/runners")).items[0].holds).toEqual([]);
    await ok(runner.hello());
    return request;
  };

  const { run } = await lose();
  expect(await mails()).toEqual([expect.stringMatching(`owner@a.test[^]*was lost[^]*/runs/${run}`)]);
  expect(await mails()).toEqual([]);
  expect(await usedHours()).toBe(1);
  await lose();
  await lose();
  expect(await mails()).toEqual([expect.stringContaining("1 run held for a maintainer")]);
  expect(await usedHours()).toBe(0);
  expect((await portal.maintainer.read("/queue")).stalled).toMatchObject([{ id: run }]);

  await ok(portal.maintainer.post(`/runs/${run}/release`));
  await runner.complete(1);
  expect(await usedHours()).toBe(1);
});

test("field case 12: queued 6 h, run for 24 h and uploaded at hour 30, it is never handed to an idle runner", async () => {
  await bench(1, { tracks: [{ ...TRACK, time_sec: DAY_SEC }] });
  portal.ctx.policy.leaseSec = 3 * HOUR_SEC;
  const round = upkeepRounds(portal.ctx);
  const { id } = await ok(lab.submit());
  for (let hour = 0; hour < 6; hour++) {
    portal.pass(HOUR_SEC);
    await round();
  }

  const runner = await runnerWith();
  const request = await runner.begin();
  const idle = await runnerWith({}, { name: "idle" });
  for (let hour = 6; hour < 30; hour++) {
    portal.pass(HOUR_SEC);
    await ok(idle.hello());
    await round();
    await ok(runner.send("run.heartbeat", request, { phase: "running" }));
  }
  await saveAndGrade(runner, request, 0.8);
  expect((await lab.read(`/submissions/${id}`)).runs).toMatchObject([{ status: "graded", score: 0.8 }]);
  expect((await lab.read(`/runs/${request.run}`)).attempts).toMatchObject([{ runner: "scripted" }]);
});

test("a paused run is cancelled as one that has begun, with or without a runner", async () => {
  await bench(2);
  const runner = await runnerWith({ slots: 2 });
  const { id } = await ok(lab.submit());
  const [kept, handedBack] = [await runner.begin(), await runner.begin()];
  await ok(runner.send("run.paused", kept, { reason: "Key sk-1234 is refused.", needsLab: true }));
  const ending = {
    status: "infrastructure",
    detail: "Key sk-1234 is refused.",
    timings: {},
    needsLab: true,
  };
  await ok(runner.send("run.finished", handedBack, ending));
  const [mail] = await mails();
  expect(mail).toContain("2 runs paused");
  expect(mail).not.toContain("sk-1234");
  expect((await portal.maintainer.read("/queue")).total).toBe(0);

  const { runs } = await ok(lab.post(`/submissions/${id}/cancel`));
  expect(runs.map(({ status }) => status)).toEqual(["failed", "failed"]);
  for (const run of runs) expect((await lab.read(`/runs/${run.id}`)).stopped).toMatch(/^Its lab cancelled/);
  expect(await until(() => runner.ofType("run.cancelled")[0])).toMatchObject({ attempt: kept.attempt });
  portal.pass(QUIET_SEC);
  expect(await mails()).toEqual([]);
});
