import { pino } from "pino";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { runnerPaths } from "@/lib/contracts/protocol";
import { notices } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import { Bell } from "@/lib/queue/bell";
import { systemClock } from "@/runner/clock";
import { PortalClient } from "@/runner/portal/client";
import { poll } from "@/runner/portal/polling";
import { expireLeases } from "../attempts/leases";
import { DAY_SEC, HOUR_SEC, transact } from "../context";
import { notifyLab, sendNotices } from "../notices";
import { MAX_TRIES, QUIET_SEC } from "../notices/send";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner, until } from "../testing/scripted-runner";
import { upkeepRounds } from "../upkeep/rounds";

const portal = usePortal();
let lab;

const HOURLY = { ...TRACK, time_sec: HOUR_SEC };
const LONGER = { ...TRACK, slug: "longer", name: "Longer", extends: "small", time_sec: 3 * HOUR_SEC };
const bench = (runs, more = {}) =>
  addBenchmark(portal.ctx, { runs_per_task: runs, default_stat: "mean", tracks: [HOURLY, LONGER], ...more });
const put = (who, path, json) => who.send("PUT", path, { json });
const usedHours = async () => (await lab.read("/labs/a/quota")).usedHours;
const board = async (track) =>
  (await portal.visitor.read(`/benchmarks/bench/leaderboard?track=${track}`)).entries;
const mails = async () => (await sendNotices(portal.ctx), portal.mails.splice(0));

/** A runner of this release. */
async function runnerWith(abilities = {}, options = {}) {
  const runner = await scriptedRunner(portal, { ...options, slots: 0 });
  const hello = runner.hello;
  runner.hello = (change) => hello({ slots: 1, protocol: 2, ...abilities, ...change });
  await ok(runner.hello());
  return runner;
}

async function start(runner) {
  const request = await runner.nextRequest();
  await ok(runner.start(request));
  return request;
}

async function saveAndGrade(runner, request, value) {
  const path = `/runner/attempts/${request.attempt}/workspace?hash=${sha256(request.run)}`;
  await ok(runner.request("PUT", path, agentArchive("left behind")));
  await ok(runner.grade(request, value));
  await ok(runner.finish(request));
}

beforeEach(async () => {
  lab = await portal.lab("a");
  portal.mails.length = 0;
});

describe("handing out runs", () => {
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
    await ok(put(portal.maintainer, "/prices", { id: "local/small", price }));
    const old = await scriptedRunner(portal, { name: "old" });
    const { id } = await ok(
      lab.submit(agentArchive("m", "true", { model: "local/small" }), { benchmark: "gpu" }),
    );
    await ok(lab.submit());
    await old.complete(1);

    const gpus = ["GPU-a", "GPU-b"].map((uuid) => ({ uuid, model: "H100", memoryMb: 81559, driver: "570" }));
    const runner = await runnerWith({ slots: 5, gpus, version: "9.9.9" }, { name: "new" });
    expect((await lab.read(`/submissions/${id}`)).waiting).toMatch(
      /^No runner that lists the provider local/,
    );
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
    for (const claimed of [other.attempt, undefined])
      expect(await tries(claimed)).toEqual(Array(8).fill(401));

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

    await ok(portal.maintainer.send("DELETE", `/runners/${runner.id}`));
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
    await saveAndGrade(runner, await start(runner), 1);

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
    await start(busy);
    const runner = await runnerWith();
    const [{ id }] = (await ok(lab.submit())).runs;
    const handBack = async (why) => {
      const ending = { status: "infrastructure", detail: "Handed back.", timings: {}, ...why };
      await ok(runner.send("run.finished", await start(runner), ending));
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
      const request = await start(runner);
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
    const request = await start(runner);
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
    const [kept, handedBack] = [await start(runner), await start(runner)];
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
});

test("a quota holds under a race, a free cancel gives it back, and use lapses after 30 days", async () => {
  await bench(2);
  await ok(put(portal.maintainer, "/quotas/default", { hours: 3 }));
  const replies = await Promise.all(["x", "y", "z"].map((name) => lab.submit(agentArchive(name))));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
  expect(await lab.submit()).toMatchObject(
    refused(409, /reserve 2 h, and a has 1 h left of its quota of 3 h/),
  );

  const runner = await runnerWith();
  await start(runner);
  const { id } = replies.find(({ status }) => status === 201).body;
  for (let times = 0; times < 2; times++) await ok(lab.post(`/submissions/${id}/cancel`));
  expect(await usedHours()).toBe(1);

  expect(await ok(put(portal.maintainer, "/labs/a/quota", { hours: 0 }))).toMatchObject({ isDefault: false });
  expect(await lab.submit(undefined, { smoke: "true" })).toMatchObject(refused(409));
  expect(await ok(put(portal.maintainer, "/labs/a/quota", { hours: null }))).toMatchObject({ hours: 3 });
  portal.pass(30 * DAY_SEC);
  await ok(put(portal.maintainer, "/quotas/default", { hours: 0 }));
  await ok(portal.maintainer.submit());
  expect((await portal.maintainer.read("/quotas")).items).toMatchObject([
    { lab: { slug: "a" }, hours: 0, usedHours: 0 },
    { hours: null, usedHours: 2 },
  ]);
});

describe("extending", () => {
  async function finished(runner, ...values) {
    const { id } = await ok(lab.submit());
    for (const value of values) {
      if (value === null) await runner.complete(null);
      else await saveAndGrade(runner, await start(runner), value);
    }
    return lab.read(`/submissions/${id}`);
  }

  test("every run of the entry goes on with its seed, to a new entry, and the first stays as it was", async () => {
    const files = taskFiles();
    files["task.toml"] += "\n[agent]\ntimeout_sec = 3600\n";
    await bench(2, { tasks: { only: files } });
    const runner = await runnerWith();
    const [poor, lucky] = [await finished(runner, 0.2, null), await finished(runner, 0.6, 0.8)];
    const before = await board("small");
    expect(lucky.extendableTo).toMatchObject([{ slug: "longer" }]);
    expect(await lab.submit(undefined, { track: "longer" })).toMatchObject(refused(400, /extend/));

    const replies = await Promise.all([poor, lucky].map(({ id }) => lab.post(`/submissions/${id}/extend`)));
    const [made, repeat] = replies.sort((a, b) => a.status - b.status);
    expect(repeat).toMatchObject(refused(409, /already extended/));
    expect(made.body.runs.map(({ seed }) => seed)).toEqual(
      [...poor.runs, ...lucky.runs].map(({ seed }) => seed),
    );
    expect(await usedHours()).toBe(4 + 3 * 2);

    for (const earlier of [poor.runs[0], ...lucky.runs]) {
      const request = await start(runner);
      expect(request).toMatchObject({
        seed: earlier.seed,
        limits: { timeSec: 3 * HOUR_SEC },
        resume: { cause: "extension", checkpoint: sha256(earlier.id) },
      });
      await saveAndGrade(runner, request, 1);
    }
    expect(await board("small")).toEqual(
      before.map((row) => ({ ...row, ledger: { ...row.ledger, otherEntries: 1 } })),
    );
    expect(await board("longer")).toMatchObject([{ id: made.body.entry.id, score: 0.75, runs: 4 }]);
    expect(await lab.read(`/submissions/${poor.id}`)).toMatchObject({
      extendableTo: [],
      extendedBy: [{ id: made.body.id }],
    });
  });

  test("it is cancelled whole for free, or at the cost of every run; what is unfinished or smoke is refused", async () => {
    await bench(3);
    const runner = await runnerWith();
    const first = await finished(runner, 0.9, 0.1, null);
    const extend = (id = first.id, query = "") => lab.post(`/submissions/${id}/extend${query}`);
    const cancel = async ({ id }) =>
      (await ok(lab.post(`/submissions/${id}/cancel`))).runs.map(({ status }) => status);
    await ok(runner.hello({ slots: 0 }));

    const [smoke, open] = [await ok(lab.submit(undefined, { smoke: "true" })), await ok(lab.submit())];
    const stored = await portal.stored();
    expect(await extend(smoke.id)).toMatchObject(refused(409, /smoke/));
    expect(await extend()).toMatchObject(refused(409, /some have not ended/));
    expect(await extend(first.id, "?track=small")).toMatchObject(refused(400, /: longer\./));
    expect(await portal.stored()).toEqual(stored);
    await Promise.all([smoke, open].map(cancel));

    expect(await cancel(await ok(extend()))).toEqual(["cancelled", "cancelled", "cancelled"]);
    expect(await board("longer")).toEqual([]);
    const again = await ok(extend());
    await ok(runner.hello());
    await start(runner);
    expect(await cancel(again)).toEqual(["failed", "failed", "failed"]);
  });

  test("it is held to the quota, and is as public as the first entry is then, even after a free cancel", async () => {
    await bench(1);
    const runner = await runnerWith();
    const { id, entry } = await ok(lab.submit(undefined, { private: "true" }));
    await saveAndGrade(runner, await start(runner), 1);
    const extend = () => lab.post(`/submissions/${id}/extend`);

    await ok(put(portal.maintainer, "/labs/a/quota", { hours: 2 }));
    expect(await extend()).toMatchObject(refused(409, /reserve 2 h, and a has 1 h left/));
    await ok(put(portal.maintainer, "/labs/a/quota", { hours: 3 }));
    await ok(runner.hello({ slots: 0 }));
    const hidden = await ok(extend());
    expect(await portal.visitor.get(`/submissions/${hidden.id}`)).toMatchObject(refused(404));

    await ok(lab.post(`/submissions/${hidden.id}/cancel`));
    await ok(lab.post(`/entries/${entry.id}/publish`));
    await ok(portal.visitor.get(`/submissions/${(await ok(extend())).id}`));
  });

  test("it takes the first entry's embargo, and keeps it when that is published and extended again", async () => {
    await bench(1);
    const runner = await runnerWith();
    const first = await ok(lab.submit(undefined, { private: "true" }));
    await saveAndGrade(runner, await start(runner), 1);
    const extend = () => ok(lab.post(`/submissions/${first.id}/extend`));
    await ok(runner.hello({ slots: 0 }));
    await ok(lab.post(`/submissions/${(await extend()).id}/cancel`));

    const until = `${new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10)}T00:00:00.000Z`;
    await ok(put(lab, `/entries/${first.entry.id}/embargo`, { until }));
    const embargoed = { visibility: "private", embargoUntil: until };
    expect((await extend()).entry).toMatchObject(embargoed);
    await ok(runner.hello());
    await saveAndGrade(runner, await start(runner), 1);

    await ok(lab.post(`/entries/${first.entry.id}/publish`));
    await finished(runner, 0.5);
    const again = await extend();
    expect(again.entry).toMatchObject(embargoed);
    expect(again.notices.join(" ")).toContain("stays private");
    expect(await board("longer")).toEqual([]);
  });
});

describe("messages", () => {
  const ask = (runner, json) => runner.request("POST", "/runner/poll", JSON.stringify(json));
  const listed = async (query = "") => (await portal.maintainer.read(`/messages${query}`)).items;

  function polling(runner, receive) {
    const clock = { ...systemClock, now: portal.ctx.clock.now };
    const settings = { portalUrl: portal.url, id: runner.id, secrets: runner.secrets };
    const log = pino({ level: "silent" });
    const poller = poll(settings, { portal: new PortalClient(settings, clock), clock, log, receive });
    onTestFinished(poller.close);
    return poller;
  }

  test("a polled message comes until its own runner has stored it, and then only if it is redelivered", async () => {
    await bench(1);
    const runner = await runnerWith({ url: null });
    const { id: submission } = await ok(lab.submit());
    const [lostReply] = (await ok(ask(runner, { waitSec: 0 }))).messages;
    const id = lostReply.headers["webhook-id"];
    const stranger = await runnerWith({ url: null, slots: 0 }, { name: "stranger" });
    expect(await ok(ask(stranger, { answers: [{ id, status: 202 }], waitSec: 0 }))).toEqual({ messages: [] });

    const receive = vi.fn().mockRejectedValueOnce(new Error("ENOSPC")).mockResolvedValue("accepted");
    const poller = polling(runner, receive);
    await until(async () => (await listed())[0].state === "delivered");
    expect((await listed("?trouble=true"))[0].tries.map(({ status }) => status)).toEqual([500, 202]);

    await ok(portal.maintainer.post(`/messages/${id}/redeliver`));
    await until(async () => (await listed())[0].tryCount === 3);
    await ok(lab.post(`/submissions/${submission}/cancel`));
    await until(() => receive.mock.calls.length === 4);
    await poller.close();
    const request = [id, JSON.parse(lostReply.body)];
    expect(receive.mock.calls).toMatchObject([
      request,
      request,
      request,
      [expect.any(String), { type: "run.cancelled" }],
    ]);
    expect((await listed()).map(({ state }) => state)).toEqual(["delivered", "delivered"]);
    expect(runner.deliveries).toEqual([]);
    expect(await portal.maintainer.post(`/messages/${id}/redeliver`)).toMatchObject(
      refused(409, /has ended/),
    );
  });

  test("a held poll is woken by a message, and ended by a shutdown; a runner that starts to listen misses nothing", async () => {
    await bench(1);
    const { queue } = portal.ctx;
    const bell = new Bell();
    portal.ctx.queue = { ...queue, bell };
    onTestFinished(() => void (portal.ctx.queue = queue));
    // With no second look, only the bell can end the wait.
    const listen = vi.spyOn(bell, "listen");
    listen.mockImplementation((id) => Bell.prototype.listen.call(bell, id, 2 ** 30));
    const hold = async (runner) => {
      listen.mockClear();
      const reply = ask(runner, {});
      await until(() => listen.mock.calls.length > 0);
      return { reply };
    };

    const runner = await runnerWith({ url: null });
    const woken = await hold(runner);
    await ok(lab.submit());
    expect((await ok(woken.reply)).messages).toHaveLength(1);
    await ok(runner.hello({ url: runner.url }));
    await runner.complete(1);

    const ended = await hold(runner);
    bell.close();
    expect(await ended.reply).toMatchObject(refused(503, /stopping/));
  });
});

test("notices are gathered, retried and sent once, only with their transaction, and only to those who want them", async () => {
  await bench(1);
  const runner = await runnerWith();
  const [submitter] = [await portal.join(lab, "a", "ada@a.test"), await portal.join(lab, "a", "idle@a.test")];
  portal.mails.length = 0;
  await ok(put(lab, "/me/notices", { enabled: false }));
  const submit = async (name, query) => {
    const made = await ok(submitter.submit(agentArchive(name), query));
    await runner.complete(1);
    return made;
  };

  const { runs } = await submit("smoke", { smoke: "true" });
  const failing = transact(portal.ctx, async (ctx) => {
    await notifyLab(ctx, { runId: runs[0].id, kind: "held" });
    throw new Error("rolled back");
  });
  await expect(failing).rejects.toThrow("rolled back");
  expect(await portal.ctx.db.$count(notices)).toBe(0);

  await submit("one");
  const send = vi.spyOn(portal.ctx.mailer, "send").mockRejectedValueOnce(new Error("421"));
  onTestFinished(() => send.mockRestore());
  expect([await mails(), await mails()]).toEqual([[], []]);
  portal.pass(60);
  await Promise.all([sendNotices(portal.ctx), sendNotices(portal.ctx)]);
  expect(await mails()).toEqual([expect.stringMatching(/ada@a.test[^]*one on Bench: finished\n/)]);

  await ok(runner.hello());
  for (const name of ["two", "three"]) await submit(name);
  expect(await mails()).toEqual([]);
  portal.pass(QUIET_SEC);
  expect(await mails()).toEqual([expect.stringMatching(/two on Bench: finished \(and 1 more\)[^]*three on/)]);

  await ok(runner.hello());
  await submit("four");
  send.mockClear().mockRejectedValue(new Error("550"));
  for (let day = 0; day < MAX_TRIES + 2; day++) {
    portal.pass(DAY_SEC);
    await mails();
  }
  expect(send).toHaveBeenCalledTimes(MAX_TRIES);
});
