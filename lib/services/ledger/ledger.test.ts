import { expect, test } from "vitest";
import { recompute } from "@/lib/boards/verify";
import { readSnapshot } from "@/lib/formats/snapshot";
import { correctionScene } from "../corrections/testing/scene";
import { entry as importedEntry, table } from "../imports/testing/results";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";

const portal = usePortal();

async function scene(settings = {}, slots = 100) {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean", ...settings });
  const runner = await scriptedRunner(portal, { slots });
  await ok(runner.hello({ protocol: 3 }));
  const lab = await portal.lab("north");
  async function enter(who, archive, score, query) {
    const made = await ok(who.submit(archive, query));
    await runner.complete(...made.runs.map(() => score));
    return { ...made, path: `/entries/${made.entry.id}` };
  }
  return { runner, lab, enter };
}

const rows = async () => (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries;
const ranks = async () => (await rows()).map(({ rank, entry, score }) => [rank, entry, score]);
const markers = async () => (await portal.visitor.read("/benchmarks/bench/leaderboard")).withdrawn ?? [];

async function snapshotBoard(who) {
  const { id } = await ok(who.post("/benchmarks/bench/snapshots", {}));
  const body = await portal.visitor.read(`/snapshots/${id}/download`);
  const snapshot = readSnapshot(Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body)), "it");
  expect(recompute(snapshot)).toMatchObject({ differences: [], unstated: [] });
  return snapshot.board;
}

test("field case 22: the best entry is withdrawn and its lab submits again; ranks are recomputed, and a marker stays", async () => {
  const { lab, enter } = await scene({ tracks: [TRACK, { ...TRACK, slug: "other" }] });
  const best = await enter(lab, agentArchive("best"), 0.75);
  await enter(await portal.lab("south"), agentArchive("second"), 0.625);
  expect((await ranks())[0]).toEqual([1, "best", 0.75]);

  await ok(lab.post(`${best.path}/withdraw`, { reason: "A bug in <its> scaffold" }));
  expect(await ranks()).toEqual([[1, "second", 0.625]]);
  const marker = {
    entry: { name: "best" },
    lab: { slug: "north" },
    by: "lab",
    reason: "A bug in <its> scaffold",
  };
  expect(await markers()).toMatchObject([{ ...marker, returnedAt: null }]);
  expect((await snapshotBoard(lab)).withdrawn).toEqual(await markers());
  expect(await portal.visitor.read("/benchmarks/bench/leaderboard?track=other")).not.toHaveProperty(
    "withdrawn",
  );
  expect(await portal.visitor.read(best.path)).toMatchObject({
    withdrawn: true,
    row: { rank: null, unranked: "It is withdrawn." },
    runs: [{ score: 0.75 }],
  });

  await enter(lab, agentArchive("changed"), 0.125);
  expect((await rows())[1]).toMatchObject({ entry: "changed", rank: 2, ledger: { otherEntries: 1 } });

  await enter(lab, agentArchive("best"), 1, { smoke: "true" });
  expect(await ranks()).toHaveLength(2);
  expect(await lab.submit(agentArchive("best"), { private: "true" })).toMatchObject(
    refused(409, /already public/),
  );
  const again = await enter(lab, agentArchive("best"), 0.25);
  expect(again.notices.join(" ")).toMatch(/comes back with all its earlier runs/);
  expect((await rows())[1]).toMatchObject({ id: best.entry.id, score: 0.5, ledger: { registered: 2 } });
  expect(await markers()).toMatchObject([{ ...marker, returnedAt: expect.any(String) }]);
  expect((await portal.visitor.read(best.path)).ledger).toMatchObject({
    smokeRuns: 1,
    withdrawals: [{ by: "lab" }],
  });
});

test("field case 23: cancelling in the queue is free, and cancelling after a poor score counts, with its seeds used", async () => {
  const { lab, runner } = await scene({ runs_per_task: 3, default_stat: "best@3" }, 1);
  const used = async () => (await lab.read("/labs/north/quota")).usedHours;
  const poor = await ok(lab.submit(agentArchive("hopeful")));
  const unstarted = await ok(lab.submit(agentArchive("unstarted")));
  const oneRun = (await used()) / 6;
  await ok(lab.post(`/submissions/${unstarted.id}/cancel`));
  expect(await used()).toBeCloseTo(3 * oneRun);

  await runner.complete(0.125);
  await ok(runner.start(await runner.nextRequest()));
  const path = `/entries/${poor.entry.id}`;
  expect(await lab.post(`${path}/withdraw`, {})).toMatchObject(refused(409, /have not ended/));
  expect((await lab.read(path)).ledger.runs).toMatchObject({ graded: 0, underWay: 3 });
  await ok(lab.post(`/submissions/${poor.id}/cancel`));
  expect(await used()).toBeCloseTo(2 * oneRun);
  expect(await rows()).toMatchObject([
    {
      entry: "hopeful",
      runs: 2,
      ledger: { registered: 3, otherEntries: 0 },
      tasks: [{ runScores: [0.125, 0] }],
    },
  ]);
  expect(await lab.post(`/entries/${unstarted.entry.id}/withdraw`, {})).toMatchObject(
    refused(409, /nothing to/),
  );

  const again = await ok(lab.submit(agentArchive("hopeful")));
  expect(new Set([...poor.runs, ...again.runs].map(({ seed }) => seed)).size).toBe(6);
  expect((await portal.visitor.read(path)).ledger).toMatchObject({
    registered: 6,
    runs: { graded: 1, failed: 1, cancelled: 1, underWay: 3 },
  });
});

test("a row counts its retries and its lab's other entries, and a snapshot keeps both", async () => {
  const { lab, runner, enter } = await scene();
  const { entry, runs } = await ok(lab.submit(agentArchive("shown")));
  const first = await runner.begin();
  expect((await rows())[0].ledger).toEqual({ registered: 1, retries: 0, otherEntries: 0 });
  await ok(runner.finish(first, "infrastructure", "The disk failed."));
  await runner.complete(0.5);

  const hidden = await enter(lab, agentArchive("hidden"), 1, { private: "true" });
  await ok(lab.post(`${hidden.path}/withdraw`, { reason: "hidden" }));
  expect(await lab.post(`${hidden.path}/publish`)).toMatchObject(refused(409, /Restore it first/));
  await enter(lab, agentArchive("only-smoke"), 1, { smoke: "true" });
  const results = table(importedEntry("brought", { only: [0.25, null] }));
  await ok(lab.post("/imports", { benchmark: "bench", results }));
  await enter(await portal.lab("south"), agentArchive("alone"), 0);

  const tallies = [
    { registered: 1, retries: 1, otherEntries: 2 },
    { registered: 2, retries: 0, otherEntries: 2 },
    { registered: 1, retries: 0, otherEntries: 0 },
  ];
  expect((await rows()).map(({ ledger }) => ledger)).toEqual(tallies);
  expect(await markers()).toEqual([]);
  expect((await portal.visitor.read(`/entries/${entry.id}`)).ledger.retried).toEqual([
    { run: runs[0].id, task: "only", retries: 1 },
  ]);
  const csv = String(await portal.visitor.read("/benchmarks/bench/leaderboard.csv")).split("\n");
  const at = csv[0].split(",").indexOf("registered_runs") - csv[0].split(",").length;
  expect(csv[1].split(",").slice(at, at + 3)).toEqual(["1", "1", "2"]);

  expect((await snapshotBoard(lab)).entries.map(({ ledger }) => ledger)).toEqual(tallies);
});

test("an import brings back what its lab withdrew, and only a maintainer what a maintainer did", async () => {
  const { lab } = await scene();
  const bring = (...scores) =>
    lab.post("/imports", { benchmark: "bench", results: table(importedEntry("brought", { only: scores })) });
  const path = `/entries/${(await ok(bring(0.25))).entries[0].id}`;
  await ok(lab.post(`${path}/withdraw`, {}));
  expect(await portal.maintainer.post(`${path}/restore`)).toMatchObject(refused(403, /only its lab/));
  await ok(bring(0.25, 0.75));
  expect(await ranks()).toEqual([[1, "brought", 0.5]]);

  expect(await portal.maintainer.post(`${path}/withdraw`, {})).toMatchObject(refused(400, /reason/));
  await ok(portal.maintainer.post(`${path}/withdraw`, { reason: "Not its lab's work" }));
  const before = await portal.stored();
  for (const reply of [await lab.post(`${path}/restore`), await bring(0.25, 0.75, 1)])
    expect(reply).toMatchObject(refused(409, /only a maintainer can restore it.*Not its lab's work/));
  expect(await portal.stored()).toEqual(before);
  expect(await ranks()).toEqual([]);

  await ok(portal.maintainer.post(`${path}/restore`));
  expect(await ranks()).toEqual([[1, "brought", 0.5]]);
  expect(await markers()).toMatchObject([{ by: "maintainer", returnedAt: expect.any(String) }]);
});

test("a cut-off later than a task's paper is flagged, an unknown one stays unknown, and a lab cannot move it back", async () => {
  const dated = (date) => taskFiles({ assay: { paper: { title: "A paper", date } } });
  const { lab, enter } = await scene({
    tasks: { old: dated("2024-03-10"), new: dated("2025-01-01"), bare: taskFiles() },
  });
  const agent = (name, more) => agentArchive(name, "true", { model: "a label", ...more });
  const cutoffs = async () => Object.fromEntries((await rows()).map(({ entry, cutoff }) => [entry, cutoff]));

  const query = "benchmark=bench&trainingCutoff=2024-03";
  expect(await ok(lab.send("POST", `/submissions/check?${query}`, { body: agent("month") }))).toMatchObject({
    cutoffLaterThan: ["old"],
  });
  const month = await enter(lab, agent("month"), 0.5, { trainingCutoff: "2024-03" });
  await ok(lab.submit(agent("same-day", { training_cutoff: "2024-03-10" })));
  await ok(lab.submit(agentArchive("no-model")));
  const silent = await ok(lab.submit(agent("silent")));
  expect(await cutoffs()).toEqual({
    month: { date: "2024-03", laterThan: ["old"] },
    "same-day": { date: "2024-03-10", laterThan: [] },
    "no-model": null,
    silent: { date: null, laterThan: [] },
  });
  expect((await ranks())[0]).toEqual([1, "month", 0.5]);

  const declare = (who, { entry }, cutoff) => who.put(`/entries/${entry.id}/training-cutoff`, { cutoff });
  for (const [reply, status, detail] of [
    [await declare(lab, month, "2023-01"), 409, /Only a maintainer/],
    [await lab.submit(agent("month"), { trainingCutoff: "2023-01" }), 409, /Only a maintainer/],
    [await declare(lab, silent, "2999-01"), 400, /in the future/],
    [await declare(lab, silent, "last May"), 400, /a month or a day/],
    [
      await lab.submit(agent("two", { training_cutoff: "2024-01" }), { trainingCutoff: "2023-01" }),
      400,
      /only one/,
    ],
  ])
    expect(reply).toMatchObject(refused(status, detail));
  await ok(declare(lab, silent, "2025-01-02"));
  await ok(declare(portal.maintainer, month, "2023-01"));
  expect(await cutoffs()).toMatchObject({ month: { laterThan: [] }, silent: { laterThan: ["old", "new"] } });
});

test("a correction's reruns are no further registered runs, and a lab cannot drop only the one that was poor", async () => {
  const { lab, runner, enter, propose, apply, begin, end, board } = await correctionScene(portal);
  const { entry } = await enter("twice", 0.75);
  await enter("twice", 0.125);
  await ok(runner.hello({ protocol: 3, slots: 1 }));
  await apply(await propose(taskFiles({ instruction: "Write a large number." })));
  const first = await begin();
  await end(first, 0.75);
  const view = () => portal.visitor.read(`/entries/${entry.id}`);
  await ok(lab.post(`/submissions/${(await view()).submissions.at(-1).id}/cancel`));

  expect(await board()).toEqual([["twice", 1, 0.375]]);
  expect(await view()).toMatchObject({
    row: { ledger: { registered: 2 } },
    ledger: { registered: 2, reruns: 2, runs: { graded: 1, failed: 1, superseded: 0 } },
  });

  await ok(lab.post(`/entries/${entry.id}/withdraw`, {}));
  expect((await portal.visitor.read("/benchmarks/bench/editions/1")).board).toMatchObject({
    entries: [],
    withdrawn: [{ entry: { id: entry.id } }],
  });
});
