import { beforeEach, expect, test } from "vitest";
import { entries, only, tracks } from "@/lib/db";
import { entry, run, table } from "../imports/testing/results";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";

const portal = usePortal();
const halved = { only: taskFiles({ metric: { reference: 2 } }) };
let lab;

beforeEach(async () => {
  await addBenchmark(portal.ctx, { tasks: halved, runs_per_task: 2, default_stat: "mean" });
  lab = await portal.lab("north");
});

const values = (raw, score) => ({
  score,
  subtasks: [{ subtask: "main", score, metrics: [{ metric: "value", raw, normalized: score }] }],
});

async function runHere() {
  const runner = await scriptedRunner(portal, { slots: 1 });
  const submission = await ok(lab.submit(agentArchive()));
  for (const [value, agentMs] of [
    [1.5, 900_000],
    [null, 2_700_000],
  ])
    await runner.end(await runner.begin(), value, { agentMs, gradeMs: 7 });
  return submission;
}

test("an entry that ran here gives its raw values on the task's current version", async () => {
  const { entry, runs } = await runHere();
  const path = `/entries/${entry.id}/tasks/only`;
  expect(await portal.visitor.read(path)).toMatchObject({
    entry: { provenance: "runner", lab: { slug: "north" }, source: null },
    task: {
      slug: "only",
      benchmark: { slug: "bench" },
      subtasks: [{ metrics: [{ baseline: 0.5, reference: 2 }] }],
    },
    runs: [
      { id: runs[0].id, run: "1", status: "graded", counted: true, ...values(1.5, 0.75) },
      { id: runs[1].id, run: "2", status: "failed", counted: true, ...values(null, null) },
    ],
    aggregates: [],
  });
  expect(await portal.visitor.get(`/entries/${entry.id}/tasks/nope`)).toMatchObject(
    refused(404, /no task "nope"/),
  );
  await addBenchmark(portal.ctx);
  expect((await portal.visitor.read(path)).runs).toEqual([]);
});

test("its hours are its agent's, and its cost is $0 only where it could spend nothing", async () => {
  const { entry } = await runHere();
  const row = async () => (await portal.visitor.read(`/entries/${entry.id}`)).row;
  expect(await row()).toMatchObject({ hours: 0.5, costUsd: 0 });

  const { db } = portal.ctx;
  await db.update(entries).set({ sandboxed: false });
  expect(await row()).toMatchObject({ hours: 0.5, costUsd: null });
  await db.update(entries).set({ sandboxed: true });
  const { limits } = only(await db.select().from(tracks));
  await db.update(tracks).set({ limits: { ...limits, budgetUsd: 5 } });
  expect(await row()).toMatchObject({ hours: 0.5, costUsd: 0 });
  await db.update(tracks).set({ limits: { ...limits, budgetUsd: 5, network: "open" } });
  expect(await row()).toMatchObject({ hours: 0.5, costUsd: null });
});

test("an imported entry lists every run, to its own lab alone while it is private", async () => {
  const given = [
    run("only", "x", 1, { costUsd: 3, hours: 2 }),
    run("only", "y", 2, { status: "disqualified" }),
    run("only", "z", null, { status: "infrastructure" }),
  ];
  const imported = await ok(
    lab.post("/imports", { benchmark: "bench", private: true, results: table(entry("a", given)) }),
  );
  const path = `/entries/${imported.entries[0].id}`;
  expect(await lab.read(path)).toMatchObject({
    track: null,
    runs: [],
    row: { rank: null, runs: 2 },
    outsideRuns: [
      { task: "only", run: "x", status: "graded", score: 0.5, costUsd: 3, hours: 2 },
      { run: "y", status: "disqualified", score: null, costUsd: null },
      { run: "z", status: "infrastructure", score: null },
    ],
  });
  for (const stranger of [portal.visitor, await portal.lab("south")])
    expect(await stranger.get(`${path}/tasks/only`)).toMatchObject(refused(404, /no such entry/));

  await ok(lab.post(`${path}/publish`));
  expect((await portal.visitor.read(`${path}/tasks/only`)).runs).toMatchObject([
    { id: null, run: "x", counted: true, ...values(1, 0.5) },
    { id: null, run: "y", counted: true, ...values(null, null) },
    { id: null, run: "z", counted: false },
  ]);
});

test("a paper's entry has no lab, and gives its printed score beside what its raw values give", async () => {
  const { db } = portal.ctx;
  const unstated = { tasks: null, categories: null, total: null, raw: null };
  const stats = [
    { ...unstated, stat: "mean", tasks: { only: 0.6 }, raw: { only: { main: { value: 1.25 } } } },
    { ...unstated, stat: "best@3", tasks: { only: 0.7 } },
    { ...unstated, stat: "iqm", total: 0.5 },
  ];
  const unknown = {
    passRatePrecision: null,
    completion: null,
    improvementRate: null,
    costUsd: null,
    hours: null,
  };
  const source = { label: "A paper", url: null, note: null };
  const [{ id }] = await db
    .insert(entries)
    .values({
      benchmarkId: only(await db.select().from(tracks)).benchmarkId,
      ...{ name: "Printed", model: "", sandboxed: false, provenance: "reported", visibility: "public" },
      outsideKey: "printed",
      outside: {
        ...{ source, date: null, budget: null, people: null, claims: [], figures: {}, notes: [] },
        reported: { ...unknown, runsPerTask: 3, stats },
      },
      createdAt: new Date(),
    })
    .returning();

  expect(await portal.visitor.read(`/entries/${id}/tasks/only`)).toMatchObject({
    entry: { lab: null, source },
    runs: [],
    aggregates: [
      { stat: "mean", published: 0.6, raw: values(1.25, 0.625) },
      { stat: "best@3", published: 0.7, raw: null },
    ],
  });
  expect(await lab.read(`/entries/${id}`)).toMatchObject({
    canManage: false,
    track: null,
    row: { score: 0.6 },
  });
  expect(await lab.post(`/entries/${id}/publish`)).toMatchObject(refused(403));
});
