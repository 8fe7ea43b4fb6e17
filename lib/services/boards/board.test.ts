import { beforeEach, expect, test } from "vitest";
import { auditLog, editions, grades, taskVersions } from "@/lib/db";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";

const portal = usePortal();
let lab;
let runner;

beforeEach(async () => {
  lab = await portal.lab("a");
  // One slot, so that runs arrive in the order in which they were queued: every task's first, then their second.
  runner = await scriptedRunner(portal, { slots: 1 });
});

const board = (query = "") => portal.visitor.read(`/benchmarks/bench/leaderboard${query}`);

async function enter(name, values, options = {}) {
  const submission = await ok(lab.submit(agentArchive(name), options));
  await runner.complete(...values);
  return submission;
}

const fiveTasks = (options) =>
  Object.fromEntries([..."abcde"].map((slug) => [slug, taskFiles({ instruction: slug, ...options })]));

test("a Best@3 over five tasks comes out of runs, with both intervals", async () => {
  await addBenchmark(portal.ctx, {
    tasks: fiveTasks({ assay: { reference: { kind: "published-result", label: "The paper" } } }),
  });
  // The published scores of RG-Agent, as in catalog/researchgym.
  const best = [0.9429, 0.4939, 0.963, 1.0721, 0.343];
  await enter("agent", [...best.map(() => null), ...best, ...best.map((value) => value / 2)]);

  const near = (value) => expect.closeTo(value, 6);
  expect(await board()).toMatchObject({
    stat: "best@3",
    track: null,
    interval: { method: "expanded", level: 0.95, unit: "tasks" },
    baselines: [
      { kind: "baseline", score: 0.5, tasks: [..."abcde"] },
      { kind: "published-result", score: 1 },
    ],
    entries: [
      {
        entry: "agent",
        provenance: "runner",
        rank: 1,
        rankRange: [1, 1],
        unranked: null,
        score: near(0.76298),
        low: near(0.37318),
        high: near(1.05028),
        rough: true,
        mean: near(0.76298 / 2),
        completion: near(2 / 3),
        improvementRate: near(4 / 15),
        tasks: best.map((score) => ({
          score,
          runScores: [0, score, score / 2],
          subtasks: [{ subtask: "main", primary: true, completion: near(2 / 3), score }],
        })),
      },
    ],
  });
  expect((await board("?interval=percentile")).entries).toMatchObject([
    { low: near(0.49718), high: near(1.00262) },
  ]);
  expect((await board("?stat=MEAN&interval=")).entries).toMatchObject([{ score: near(0.76298 / 2) }]);
});

test("field case 6: losses 0.30, 0.20 and 0.25 against a reference of 0.25", async () => {
  await addBenchmark(portal.ctx, {
    tasks: { only: taskFiles({ metric: { direction: "lower", reference: 0.25 } }) },
  });
  const { runs } = await enter("agent", [0.3, 0.2, 0.25]);
  expect((await board()).entries[0].score).toBe(1.25);
  expect((await portal.visitor.read(`/runs/${runs[1].id}`)).subtasks[0].metrics).toMatchObject([
    { raw: 0.2, reference: 0.25, direction: "lower", normalized: 1.25 },
  ]);
});

test("field case 5: no valid result never outranks a result", async () => {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean", normalization: "gap", floor: -1 });
  await enter("a nothing", [null]);
  await enter("b poor", [0.1]);
  await enter("c good", [0.7]);
  await ok(lab.submit(agentArchive("a waiting")));
  expect((await board()).entries.map(({ entry, rank }) => [entry, rank])).toEqual([
    ["c good", 1],
    ["b poor", 2],
    ["a nothing", 3],
    ["a waiting", null],
  ]);
});

test("a submission's runs enter together, and pool with earlier ones", async () => {
  await addBenchmark(portal.ctx);
  const { entry } = await enter("agent", [0.1, 0.2]);
  expect((await board()).entries).toMatchObject([{ score: null, runs: 0, pending: { runs: 3, final: 2 } }]);
  await runner.complete(0.3);
  await enter("agent", [0.4, 0.5]);
  expect((await board()).entries).toMatchObject([{ score: 0.3, runs: 3, pending: { runs: 3, final: 2 } }]);
  const counted = (await portal.visitor.read(`/entries/${entry.id}`)).runs.map(({ counted }) => counted);
  expect(counted).toEqual([true, true, true, false, false, false]);
  await runner.complete(0.6);
  // Of the 20 subsets, 1, 3, 6 and 10 have 0.3, 0.4, 0.5 and 0.6 as their best.
  expect((await board()).entries).toMatchObject([
    { score: expect.closeTo(0.525, 9), runs: 6, pending: null },
  ]);
});

test("a private entry moves no rank, and its lab sees its figures", async () => {
  await addBenchmark(portal.ctx);
  await enter("open", [0.5, 0.5, 0.5]);
  const before = await board();
  const { entry } = await enter("hidden", [0.9, 0.9, 0.9], { private: "true" });
  const [row] = before.entries;
  const counted = { ...before, entries: [{ ...row, ledger: { ...row.ledger, otherEntries: 1 } }] };
  expect(await board()).toEqual(counted);
  expect(await lab.read("/benchmarks/bench/leaderboard")).toEqual(counted);
  expect((await lab.read(`/entries/${entry.id}`)).row).toMatchObject({
    score: 0.9,
    rank: null,
    unranked: "It is private.",
  });
});

test("a board shows all tracks, or one", async () => {
  await addBenchmark(portal.ctx, { tracks: [TRACK, { ...TRACK, slug: "large" }] });
  await enter("agent", [0.1, 0.1, 0.1]);
  await enter("agent", [0.2, 0.2, 0.2], { track: "large" });
  expect((await board()).entries.map(({ track }) => track)).toEqual(["large", "small"]);
  expect(await board("?track=small")).toMatchObject({ track: "small", entries: [{ rank: 1, score: 0.1 }] });
});

test.each([
  ["stat=best", /stat: must be best@K/],
  ["interval=wide", /interval/],
  ["interval=runs", /Best@/],
  ["track=nope", /no track "nope"/],
  ["stat=mean&stat=iqm", /twice/],
])("?%s is refused with the cause", async (query, detail) => {
  await addBenchmark(portal.ctx);
  expect(await portal.visitor.get(`/benchmarks/bench/leaderboard?${query}`)).toMatchObject(
    refused(400, detail),
  );
});

test("a changed task is a new version: old runs stay readable, and never mix with new ones", async () => {
  await addBenchmark(portal.ctx);
  const { entry, runs } = await enter("agent", [0.8, 0.8, 0.8]);
  await addBenchmark(portal.ctx, { name: "Renamed" });
  expect(await board()).toMatchObject({
    benchmark: { name: "Bench", edition: 1 },
    entries: [{ score: 0.8 }],
  });

  await addBenchmark(portal.ctx, { tasks: { only: taskFiles({ metric: { reference: 2 } }) } });
  expect(await board()).toMatchObject({ benchmark: { edition: 2 }, entries: [{ score: null, runs: 0 }] });
  expect((await portal.visitor.read(`/runs/${runs[0].id}`)).score).toBe(0.8);
  await enter("agent", [0.8, 0.8, 0.8]);
  expect((await board()).entries).toMatchObject([{ score: 0.4, runs: 3 }]);
  expect(
    (await portal.visitor.read(`/entries/${entry.id}`)).runs.filter(({ counted }) => !counted),
  ).toHaveLength(3);
});

test("a benchmark that cannot be scored is refused with the field, and nothing is stored", async () => {
  const before = await portal.stored();
  await expect(
    addBenchmark(portal.ctx, { tasks: { only: taskFiles({ metric: { reference: 0 } }) } }),
  ).rejects.toThrow(/"value".*reference/);
  await expect(addBenchmark(portal.ctx, { normalization: "gap" })).rejects.toThrow(/floor/);
  expect(await portal.stored()).toEqual(before);
});

test("the database itself keeps grades, task versions, editions and the audit log from changing", async () => {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  await enter("agent", [0.8]);
  const { db } = portal.ctx;
  for (const table of [grades, taskVersions, editions, auditLog]) {
    await expectAppendOnly(db.update(table).set({ createdAt: new Date(0) }));
    await expectAppendOnly(db.delete(table));
  }
  expect((await board()).entries[0].score).toBe(0.8);
});
