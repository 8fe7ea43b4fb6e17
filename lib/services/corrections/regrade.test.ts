import { expect, test } from "vitest";
import { corrections } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { until } from "../testing/until";
import { correctionScene, foretold, withGrader } from "./testing/scene";

const portal = usePortal();
const MENDED = withGrader("mended");
const rule = (run, act, body = {}) =>
  ok(portal.maintainer.post(`/runs/${run}/review/${act}`, { reason: "As the log shows.", ...body }));

test("field case 21: a regrade takes 0.8 to 0.6, and history, snapshots and the old edition keep 0.8", async () => {
  const { maintainer, visitor } = portal;
  const scene = await correctionScene(portal);
  const first = await scene.enter("first", 0.8);
  await scene.enter("second", 0.7);
  const hidden = await scene.enter("hidden", 0.9, { query: { private: true } });
  const snapshot = await ok(maintainer.post("/benchmarks/bench/snapshots", {}));
  const frozen = await visitor.read(`/snapshots/${snapshot.id}`);
  const before = [
    ["first", 1, 0.8],
    ["second", 2, 0.7],
  ];

  const correction = await scene.propose(MENDED);
  expect(correction).toMatchObject({
    status: "regrading",
    changes: [{ task: "only", kind: "regrade", reasons: [expect.stringContaining("tests/test.sh")] }],
    preview: { runs: { regraded: 3, rerun: 0 }, regrade: { total: 3, done: 0 }, moves: null, token: null },
  });
  expect(await scene.applying(correction)).toMatchObject(refused(409, /regrade has not ended/));
  for (const asked of await scene.answer({ first: 0.6, second: 0.75, hidden: 0.1 }))
    expect(asked).toMatchObject({ workspace: sha256(asked.agent), taskVersion: correction.changes[0].to });

  const ready = await scene.read(correction);
  expect(foretold(ready)).toEqual([
    ["second", 1, 0.75],
    ["first", 2, 0.6],
  ]);
  expect(ready.preview.moves.at(-1)).toMatchObject({
    ...{ id: hidden.entry.id, listed: false },
    ...{ before: { score: 0.9 }, after: { rank: null, score: 0.1 } },
  });
  expect(await scene.board()).toEqual(before);
  expect(await visitor.read(`/runs/${first.run}`)).toMatchObject({ score: 0.8, grades: [{ score: 0.8 }] });
  expect(await scene.applying(ready, " \n")).toMatchObject(refused(400, /note: must say what changed/));

  const note = "The grader counted ties as wins.";
  expect(await ok(scene.applying(ready, note))).toMatchObject({ status: "applied", edition: 2, note });
  expect(await scene.board()).toEqual(foretold(ready));
  expect(await visitor.read(`/runs/${first.run}`)).toMatchObject({
    ...{ score: 0.6, taskVersion: correction.changes[0].to },
    grades: [
      { edition: 1, score: 0.8, current: false },
      { edition: 2, score: 0.6, current: true },
    ],
  });
  expect((await visitor.read(`/entries/${first.entry.id}`)).runs).toMatchObject([
    { score: 0.6, counted: true },
  ]);
  expect((await visitor.read(`/submissions/${first.id}`)).runs).toMatchObject([{ score: 0.6 }]);
  expect(await visitor.read(`/snapshots/${snapshot.id}`)).toEqual(frozen);

  await scene.enter("later", 1);
  expect(await scene.board(1)).toEqual(before);
  expect(await scene.board(2)).toEqual(await scene.board());
  const { items } = await visitor.read("/benchmarks/bench/editions");
  expect(items).toMatchObject([
    { number: 2, current: true, note, changes: [{ task: "only", kind: "regrade" }] },
    { number: 1, current: false, note: null, changes: [] },
  ]);
  expect(JSON.stringify(items)).not.toContain("test.sh");
  expect(await visitor.get("/benchmarks/bench/editions/3")).toMatchObject(refused(404, /newest is 2/));
  expect(await scene.applying(ready)).toMatchObject(refused(409, /already been applied/));
  await expectAppendOnly(portal.ctx.db.update(corrections).set({ note: "Rewritten" }));

  await ok(scene.lab.post(`/entries/${first.entry.id}/withdraw`, {}));
  expect(await scene.board(1)).toEqual([["second", 1, 0.7]]);
});

test("the new grader gets what the old one failed or crashed on, but not what a lab cancelled", async () => {
  const scene = await correctionScene(portal);
  const failed = await scene.enter("failed", null);
  await scene.enter("crashed", "fault");
  await scene.enter("passed", 0.9);
  await scene.enter("empty", null, { saves: false });
  await scene.enter("unsaved", 0.3, { saves: false });
  const quit = await scene.submit("quit");
  await scene.save(await scene.begin());
  await ok(scene.lab.post(`/submissions/${quit.id}/cancel`));

  const correction = await scene.propose(MENDED);
  expect(correction.preview).toMatchObject({
    runs: { regraded: 3, rescored: 2, rerun: 1, dropped: 0 },
    notices: expect.arrayContaining([expect.stringMatching(/no workspace.*1 run/)]),
  });
  await scene.answer({ failed: 0.7, crashed: 0.6, passed: null });
  const ready = await scene.read(correction);
  expect(correction.preview.notices.join()).not.toMatch(/new grader fails/);
  expect(ready.preview.notices.join()).toMatch(/new grader fails 1 run that had a result/);
  await ok(scene.applying(ready));
  const scores = async () =>
    Object.fromEntries((await scene.board()).map(([name, , score]) => [name, score]));
  expect(await scene.board()).toEqual(foretold(ready));
  expect(await scores()).toEqual({ failed: 0.7, crashed: 0.6, passed: 0, empty: 0, quit: 0, unsaved: null });
  expect((await portal.visitor.read(`/runs/${failed.run}`)).grades).toMatchObject([
    { status: "failed" },
    { status: "graded", score: 0.7 },
  ]);
  expect(await scene.answer({ unsaved: 0.4 })).toMatchObject([{ workspace: null }]);
  expect((await scores()).unsaved).toBe(0.4);
});

test("an old grader's value never reaches the board from a run in flight, or a reinstated one", async () => {
  const scene = await correctionScene(portal);
  const banned = await scene.enter("banned", 0.9);
  await rule(banned.run, "disqualification");
  const slow = await scene.submit("slow");
  const going = await scene.begin();

  const correction = await scene.propose(MENDED);
  expect(correction).toMatchObject({ status: "ready", preview: { runs: { regraded: 2, inFlight: 1 } } });
  await scene.apply(correction);
  // A second correction must hand on what the first still owes.
  await scene.apply(await scene.propose(withGrader("mended", taskFiles({ metric: { reference: 2 } }))));
  await scene.save(going);
  await scene.end(going, 0.8);
  await rule(banned.run, "reinstatement");
  expect(await scene.board()).toEqual([
    ["banned", null, null],
    ["slow", null, null],
  ]);
  expect(await scene.lab.read(`/runs/${slow.run}`)).toMatchObject({ status: "grading", score: null });

  await scene.upkeep();
  await scene.answer({ slow: 0.6, banned: 0.2 }, 4);
  expect(await scene.board()).toEqual([
    ["slow", 1, 0.3],
    ["banned", 2, 0.1],
  ]);
  expect(await scene.board(2)).toEqual([
    ["slow", 1, 0.6],
    ["banned", 2, 0.2],
  ]);
  expect(await scene.board(1)).toEqual([
    ["banned", 1, 0.9],
    ["slow", 2, 0.8],
  ]);
});

test("a preview that results have overtaken is refused, and a grader that crashes blocks its correction", async () => {
  const scene = await correctionScene(portal);
  const first = await scene.enter("first", 0.8);
  const correction = await scene.propose(MENDED);
  await scene.answer({ first: "fault" }, 3);
  const blocked = await scene.read(correction);
  expect(blocked).toMatchObject({ status: "blocked", preview: { regrade: { held: [{ run: first.run }] } } });
  expect(await scene.applying(blocked)).toMatchObject(refused(409, /held/));
  const { trial } = blocked.preview.regrade.held[0];
  expect(await scene.lab.get(`/runs/${trial}`)).toMatchObject(refused(404));
  await ok(portal.maintainer.post(`/runs/${trial}/release`));
  await scene.answer({ first: 0.6 });

  const seen = await scene.read(correction);
  await scene.enter("second", 0.9);
  expect(await scene.applying(seen)).toMatchObject(refused(409, /regrade has not ended/));
  await scene.answer({ second: 0.7 });
  expect(await scene.applying(seen)).toMatchObject(refused(409, /changed since that preview/));
  expect(await scene.board()).toEqual([
    ["second", 1, 0.9],
    ["first", 2, 0.8],
  ]);

  const fresh = await scene.read(correction);
  const replies = await Promise.all([scene.applying(fresh), scene.applying(fresh)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await scene.board()).toEqual([
    ["second", 1, 0.7],
    ["first", 2, 0.6],
  ]);
});

test("a regrade on GPUs shows its hours and waits to be started; a discard stops it and leaves the board", async () => {
  const { maintainer } = portal;
  const gpus = [0, 1].map((index) => ({ uuid: `GPU-${index}`, model: "Card", memoryMb: 1000, driver: "1" }));
  const scene = await correctionScene(portal, { tracks: [{ ...TRACK, gpus: 2 }], hello: { gpus } });
  await scene.enter("first", 0.8);
  const correction = await scene.propose(MENDED);
  const at = `/corrections/${correction.id}`;
  expect(correction).toMatchObject({
    status: "estimated",
    preview: { gpuHours: { expected: 0.02, most: expect.closeTo(1 / 3) }, judgingUsd: { most: 0 } },
  });
  expect(await scene.applying(correction)).toMatchObject(refused(409, /not been started/));
  expect((await ok(maintainer.patch(at, { raise: { only: "rerun" } }))).preview.gpuHours).toEqual({
    expected: expect.closeTo(0.22),
    most: expect.closeTo(2 / 3),
  });
  expect(await maintainer.patch(at, { raise: { only: "rescore" } })).toMatchObject(
    refused(400, /needs a regrade/),
  );
  expect((await ok(maintainer.patch(at, { raise: { only: "regrade" } }))).status).toBe("estimated");
  expect(scene.runner.ofType("run.requested")).toHaveLength(1);

  expect((await ok(maintainer.post(`${at}/regrade`))).status).toBe("regrading");
  const { run } = await scene.begin();
  expect((await ok(maintainer.post(`${at}/discard`))).status).toBe("discarded");
  await until(() => scene.runner.ofType("run.cancelled").some((message) => message.run === run));
  expect(await scene.board()).toEqual([["first", 1, 0.8]]);
  expect(await maintainer.post(`${at}/regrade`)).toMatchObject(refused(409, /discarded/));
});

test("a regraded run is extended on the new version", async () => {
  const longer = { ...TRACK, slug: "long", time_sec: 1200, extends: "small" };
  const scene = await correctionScene(portal, { tracks: [TRACK, longer] });
  const first = await scene.enter("first", 0.8);
  const correction = await scene.propose(MENDED);
  await scene.answer({ first: 0.6 });
  await scene.apply(correction);
  await ok(scene.lab.post(`/submissions/${first.id}/extend`, {}));
  expect(await scene.answer({ first: 0.7 })).toMatchObject([
    { taskVersion: correction.changes[0].to, seed: first.runs[0].seed, resume: { cause: "extension" } },
  ]);

  const { preview } = await scene.propose(taskFiles({ instruction: "Other." }));
  expect(preview.runs).toMatchObject({ rerun: 1, dropped: 1 });
  expect(preview.notices.join()).toMatch(/1 run on a track that extends/);
});
