import { expect, test } from "vitest";
import { ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { upkeepRounds } from "../upkeep/rounds";
import { expireLeases } from "./leases";
import { saveWorkspace, useAttempts } from "./testing/scene";

const portal = usePortal();
const { lab, runOf, board, started } = useAttempts(portal);

test("heartbeats hold a lease for a day, and the right to upload with it", async () => {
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

test("a portal that keeps restarting does not keep another from ending a lease", async () => {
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
