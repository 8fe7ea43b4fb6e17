import { expect, test } from "vitest";
import { notices } from "@/lib/db";
import { ok, refused } from "../testing/caller";
import { taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { until } from "../testing/until";
import { correctionScene, foretold } from "./testing/scene";

const portal = usePortal();
const REWORDED = taskFiles({ instruction: "Write a large number." });
const runOf = (id) => portal.maintainer.read(`/runs/${id}`);
const seedsOf = (runs) => runs.map(({ seed }) => seed).sort();

test("a rerun has the same seeds, uses no quota, and stops what is still going on the old version", async () => {
  const scene = await correctionScene(portal, { runs_per_task: 2 });
  const done = await scene.enter("done", 0.8);
  const gone = await scene.enter("gone", 0.9);
  await ok(scene.lab.post(`/entries/${gone.entry.id}/withdraw`, {}));
  const usedHours = async () => (await scene.lab.read("/labs/a/quota")).usedHours;
  const used = await usedHours();
  const slow = await scene.submit("slow");
  await scene.begin();
  await scene.begin();

  const correction = await scene.propose(REWORDED);
  expect(correction).toMatchObject({
    status: "ready",
    changes: [{ kind: "rerun" }],
    preview: { runs: { rerun: 4, dropped: 2, inFlight: 2, awaitingLabs: 0 } },
  });
  await ok(scene.applying(correction));
  expect(await scene.board()).toEqual(foretold(correction));
  expect(await scene.board()).toEqual([
    ["done", null, null],
    ["slow", null, null],
  ]);
  await until(() => scene.runner.ofType("run.cancelled").length === 2);

  const asked = await scene.answer({ done: 0.4, slow: 0.5 }, 4);
  expect(seedsOf(asked)).toEqual(seedsOf([...done.runs, ...slow.runs]));
  expect(await scene.board()).toEqual([
    ["slow", 1, 0.5],
    ["done", 2, 0.4],
  ]);
  expect(await usedHours()).toBe(used);
  const old = await runOf(done.run);
  expect(old).toMatchObject({ score: 0.8, grades: [{ edition: 1, current: false }] });
  expect(await runOf(old.rerunAs)).toMatchObject({ score: 0.4, seed: old.seed, rerunOf: done.run });
  expect((await scene.board(1))[0]).toEqual(["done", 1, 0.8]);

  // Going back brings the first runs back, and must not count a seed twice.
  const back = await scene.propose(taskFiles());
  expect(back.preview.runs).toMatchObject({ rerun: 2, dropped: 2 });
  await scene.apply(back);
  const { entries } = await portal.visitor.read("/benchmarks/bench/leaderboard");
  expect(entries[0].tasks[0].runScores).toEqual([0.8, 0.8]);
});

test("retiring a task stops its runs, so that no entry waits for them", async () => {
  const scene = await correctionScene(portal, { tasks: { only: taskFiles(), other: taskFiles() } });
  await scene.submit("first");
  await scene.answer({ first: 0.8 });
  const stuck = await scene.begin();
  const correction = await ok(scene.proposing({}, { retire: [stuck.task] }));
  await ok(scene.applying(correction));
  expect(await runOf(stuck.run)).toMatchObject({ status: "cancelled" });
  expect(await scene.board()).toEqual([["first", 1, 0.8]]);
  expect(foretold(correction)).toEqual(await scene.board());
});

test("a rerun spends a lab's key only once that lab agrees", async () => {
  const scene = await correctionScene(portal, { runs_per_task: 2 });
  await ok(scene.lab.put("/labs/a/secrets/MY_KEY", { value: "a-long-enough-secret" }));
  const paying = await scene.enter("paying", 0.8, { manifest: { secrets: ["MY_KEY"] } });
  const correction = await scene.propose(REWORDED);
  expect(correction.preview.runs).toMatchObject({ rerun: 2, awaitingLabs: 2 });
  await scene.apply(correction);
  await scene.upkeep();

  const { rerunAs } = await runOf(paying.run);
  expect(await runOf(rerunAs)).toMatchObject({ status: "paused", attempts: [] });
  expect(await portal.ctx.db.select().from(notices)).toContainEqual(
    expect.objectContaining({ kind: "rerun", runId: rerunAs, userId: scene.lab.id }),
  );
  expect(await portal.maintainer.post(`/runs/${rerunAs}/resume`)).toMatchObject(
    refused(403, /only that lab/),
  );
  await ok(scene.lab.post(`/runs/${rerunAs}/resume`));
  expect(await scene.answer({ paying: 0.5 }, 2)).toMatchObject(
    Array(2).fill({ grant: { variables: ["MY_KEY"] } }),
  );
  expect(await scene.board()).toEqual([["paying", 1, 0.5]]);
});

test("a rerun is no way out of a disqualification, and runs once that is withdrawn", async () => {
  const scene = await correctionScene(portal, { runs_per_task: 2 });
  const { run } = await scene.enter("cheat", 0.8);
  const rule = (act) =>
    ok(portal.maintainer.post(`/runs/${run}/review/${act}`, { reason: "As the log shows." }));
  await rule("disqualification");
  await scene.apply(await scene.propose(REWORDED));
  await scene.answer({ cheat: 0.6 });
  await scene.upkeep();
  expect(await scene.board()).toEqual([["cheat", 1, 0.3]]);

  await rule("reinstatement");
  await scene.upkeep();
  expect(await scene.answer({ cheat: 0.6 })).toMatchObject([{ seed: (await runOf(run)).seed }]);
  expect(await scene.board()).toEqual([["cheat", 1, 0.6]]);
});
