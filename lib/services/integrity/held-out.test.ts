import { expect, test } from "vitest";
import { ok } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { seedSteps } from "../trajectories/testing/seed";
import { reviewScene } from "./testing/scene";

const portal = usePortal();
const ROUTES = ["", "/steps", "/steps/1", "/steps/1/text?part=0", "/download"];

const holdOut = (heldOut) => ok(portal.maintainer.put("/benchmarks/bench/held-out/only", { heldOut }));

/** The one status that every route to the trajectory gives. */
async function trajectory(who, run) {
  const statuses = new Set();
  for (const route of ROUTES) statuses.add((await who.get(`/runs/${run}/trajectory${route}`)).status);
  return [...statuses].join();
}

test("a lab shares its finished trajectories, and a held-out task's stay withheld on every route", async () => {
  const { enter, lab } = await reviewScene(portal, { runs_per_task: 1, default_stat: "mean" });
  const {
    entry,
    runs: [run],
  } = await enter("open", [0.5]);
  const live = (await ok(lab.submit(agentArchive("open")))).runs[0].id;
  for (const id of [run, live]) await seedSteps(portal.ctx, id, 1);
  const instruction = async () => (await portal.visitor.read("/benchmarks/bench/tasks/only")).instruction;
  const share = (shared) => ok(lab.put(`/entries/${entry}/trajectories`, { shared }));
  expect(await trajectory(portal.visitor, run)).toBe("404");

  await share(true);
  expect([await trajectory(portal.visitor, run), await trajectory(portal.visitor, live)]).toEqual([
    "200",
    "404",
  ]);
  for (const part of ["logs", "files", "changes"])
    expect((await portal.visitor.get(`/runs/${run}/${part}`)).status, part).toBe(404);
  expect(await instruction()).toMatch(/Write a number/);

  await ok(portal.maintainer.post(`/runs/${run}/review/disqualification`, { reason: "It peeked." }));
  await ok(lab.post(`/runs/${run}/review/replies`, { text: "The task says to write a number." }));
  await holdOut(true);
  expect([await trajectory(portal.visitor, run), await trajectory(lab, run)]).toEqual(["404", "200"]);
  expect((await portal.visitor.read(`/runs/${run}`)).marks).toMatchObject({
    heldOut: true,
    trajectory: "held-out",
  });
  expect(await instruction()).not.toMatch(/Write a number/);
  const words = async (who) => (await who.read(`/runs/${run}/review`)).record.map(({ text }) => text);
  expect(await words(portal.visitor)).toEqual(["It peeked.", null]);
  expect(await words(lab)).toEqual(["It peeked.", "The task says to write a number."]);
  expect((await portal.visitor.read("/benchmarks/bench")).edition).toBe(1);

  await holdOut(false);
  expect(await trajectory(portal.visitor, run)).toBe("200");
  await share(false);
  expect(await trajectory(portal.visitor, run)).toBe("404");
});

test("a version that says it is held out covers earlier runs, and outlasts an earlier release and its retirement", async () => {
  const { enter } = await reviewScene(portal, { runs_per_task: 1, default_stat: "mean" });
  const {
    runs: [run],
  } = await enter("open", [0.5]);
  const publish = (tasks) => addBenchmark(portal.ctx, { tasks });
  const secret = (instruction) => ({ only: taskFiles({ instruction, assay: { held_out: true } }) });
  const heldOut = async () => (await portal.visitor.read(`/runs/${run}`)).marks.heldOut;

  await publish(secret("First."));
  expect(await heldOut()).toBe(true);
  await holdOut(false);
  expect(await heldOut()).toBe(false);
  await publish(secret("Second."));
  expect(await heldOut()).toBe(true);
  await publish({ other: taskFiles() });
  expect((await portal.visitor.read("/benchmarks/bench/held-out")).tasks).toMatchObject([
    { task: "only", heldOut: true },
    { task: "other", heldOut: false },
  ]);
});
