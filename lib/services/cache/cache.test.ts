import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { buildBoard } from "@/lib/boards/build";
import { boardSchema } from "@/lib/contracts/api/boards";
import { importRequestSchema } from "@/lib/contracts/api/imports";
import { changes, editions, entries, labs, only, outsideRuns, snapshots, tracks } from "@/lib/db";
import { openPostgres } from "@/lib/db/postgres";
import { actorOfRequest } from "@/lib/http/actor";
import { ownPath } from "@/lib/server/root";
import { getBoard, getBoardJson, getBoardWithDataJson } from "../boards/get";
import { warmBoards } from "../boards/warm";
import { transact } from "../context";
import { createImport } from "../imports/create";
import { entry, run, table } from "../imports/testing/results";
import { Calculator } from "../jobs/calculator";
import { runWorkerJob } from "../jobs/jobs";
import { ok, refused } from "../testing/caller";
import { addBenchmark } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";
import { createCaches } from "./caches";

const portal = usePortal();
let jobs;
let held;

/** Until `release` is called, no board's computation ends. */
function hold() {
  let release;
  held = new Promise((resolve) => (release = resolve));
  onTestFinished(release);
  return release;
}

const calculator = (maxJobs = undefined) =>
  new Calculator(async (job) => (jobs.push(job), await held, runWorkerJob(job)), maxJobs);

/** An import's report is a job too, which these tests neither count nor hold. */
async function add(given, options = {}, { headers } = portal.maintainer) {
  const ctx = { ...portal.ctx, calculator: new Calculator(runWorkerJob) };
  const request = { benchmark: "bench", results: table(...[given].flat()), ...options };
  const actor = await actorOfRequest(ctx, new Request(portal.url, { headers }));
  return createImport(ctx, actor, importRequestSchema.parse(request));
}
const thrice = (name, score) => entry(name, { only: [score, score, score] });
const board = (query = "") => portal.visitor.get(`/benchmarks/bench/leaderboard${query}`);
const names = async (ctx = portal.ctx) => (await getBoard(ctx, "bench", {})).entries.map((row) => row.entry);
const version = async () => (await portal.ctx.caches.versions()).of("bench");

/** A database that calls `before` ahead of each piece of results that it reads, and says if that is in a transaction. */
function watched(db, before, inTransaction = false) {
  const select = (...fields) => ({
    from(source) {
      const query = db.select(...fields).from(source);
      const { execute } = query;
      if (source === outsideRuns) query.execute = async () => (await before(inTransaction), execute());
      return query;
    },
  });
  const transaction = (work, options) => db.transaction((db) => work(watched(db, before, true)), options);
  return Object.create(db, { select: { value: select }, transaction: { value: transaction } });
}

const watchingLoads = (before) => ({ ...portal.ctx, db: watched(portal.ctx.db, before) });

beforeEach(async () => {
  await addBenchmark(portal.ctx);
  await add([thrice("a", 0.5), thrice("b", 0.4)]);
  jobs = [];
  held = null;
  portal.ctx.calculator = calculator();
});

describe("computing", () => {
  test("requests share one computation, and others are answered while it lasts", async () => {
    const release = hold();
    const waiting = ["", "?q=b", "?stat=best@3", "?sort=runs"].map((query) => ok(board(query)));
    await until(() => jobs.length > 0);
    expect(await portal.visitor.read("/health")).toMatchObject({ status: "ok" });
    // Another lab's, as each row counts its own lab's private entries.
    await add(thrice("c", 0.9), { private: true }, await portal.lab("other"));
    release();
    expect((await Promise.all(waiting)).map(({ entries }) => entries.length)).toEqual([2, 1, 2, 2]);
    await ok(board());
    expect(jobs).toHaveLength(1);
  });

  test("a new result scores only its own entry, and gives the bytes that scoring all would", async () => {
    const views = [{}, { stat: "mean", track: "small" }];
    async function scoredAfter(change) {
      await change;
      jobs = [];
      for (const view of views) {
        const { data, settings } = JSON.parse(await getBoardWithDataJson(portal.ctx, "bench", view));
        const whole = JSON.stringify(boardSchema.parse(buildBoard(data, settings)));
        expect(await getBoardJson(portal.ctx, "bench", view)).toBe(whole);
        expect(JSON.stringify(await getBoard(portal.ctx, "bench", view))).toBe(whole);
      }
      const usual = jobs.filter(({ input }) => input.settings.track === null);
      return usual.flatMap(({ input }) => input.data.entries.map((text) => JSON.parse(text).name)).sort();
    }
    const people = (name, score) => ({ ...thrice(name, score), people: { n: 3 } });
    const awkward = '"rank":1,"rankRange":null';

    expect(await scoredAfter(add(people("experts", 0.7)))).toEqual(["a", "b", "experts"]);
    expect(await scoredAfter(add(entry("b", [run("only", 4, 0.9)])))).toEqual(["b"]);
    // A lab's new entry changes the count on each of its rows, and people draw a line across all.
    expect(await scoredAfter(add(thrice(awkward, 0.5), { track: "small" }))).toEqual([awkward]);
    expect(await scoredAfter(add(people("masters", 0.8)))).toEqual(["masters"]);
    const { entries, baselines } = await ok(board());
    expect(entries.map(({ ledger }) => ledger.otherEntries)).toEqual([4, 4, 4, 4, 4]);
    expect(baselines.slice(-2).map(({ label }) => label)).toEqual(["masters", "experts"]);
    const withdrawal = portal.maintainer.post(`/entries/${entries[1].id}/withdraw`, { reason: "A mistake." });
    expect(await scoredAfter(ok(withdrawal))).toEqual([]);

    const runner = await scriptedRunner(portal);
    expect(await scoredAfter(ok((await portal.lab("north")).submit()))).toEqual(["probe"]);
    // Until a submission ends, its results only move its count of runs.
    expect(await scoredAfter(runner.complete(0.1))).toEqual([]);
    expect((await ok(board())).entries.at(-1).pending).toEqual({ runs: 3, final: 1 });
    expect(await scoredAfter(runner.complete(0.2, 0.95))).toEqual(["probe"]);
    expect(await names()).toEqual(["probe", "masters", "experts", awkward, "a"]);
  });

  test("a large board is computed ahead of its first visitor, and a small one is not", async () => {
    await warmBoards(portal.ctx, 2);
    expect(jobs).toHaveLength(0);
    await warmBoards(portal.ctx, 1);
    expect(jobs).toHaveLength(1);
    await ok(board());
    expect(jobs).toHaveLength(1);
  });

  test("results that arrive during a computation are in the next reply, and cost one more", async () => {
    const release = hold();
    const waiting = [names()];
    await until(() => jobs.length > 0);
    for (const name of "cde") {
      await add(thrice(name, 0.1));
      waiting.push(names());
    }
    release();
    const [first, ...later] = await Promise.all(waiting);
    expect(first).toEqual([..."ab"]);
    later.forEach((seen, index) => expect(seen).toContain("cde"[index]));
    expect(jobs).toHaveLength(2);
  });

  test("past the queue's bound a board gets 503, and is served once there is room", async () => {
    portal.ctx.calculator = calculator(1);
    const release = hold();
    const first = ok(board());
    await until(() => jobs.length > 0);
    const turnedAway = await board("?stat=mean");
    expect(turnedAway).toMatchObject(refused(503, /Try again/));
    expect(turnedAway.headers.get("retry-after")).toBe("5");
    release();
    await first;
    await ok(board("?stat=mean"));
  });

  test("however many other views are asked for, they take one thread, and the usual one does not wait", async () => {
    const release = hold();
    const views = Array.from({ length: 65 }, (_, k) =>
      getBoard(portal.ctx, "bench", { stat: `best@${k + 4}` }),
    );
    await expect(Promise.race(views)).rejects.toMatchObject({ code: "unavailable" });
    const usual = names();
    await until(() => jobs.length > 1);
    expect(jobs.map(({ input }) => input.settings.stat)).toEqual(["best@4", "best@3"]);
    release();
    await Promise.allSettled([...views, usual]);
    expect(jobs).toHaveLength(65);
  });

  test("a view that takes several jobs ends before the next begins", async () => {
    const ran = [];
    const inJobs = (name) => async (run) => {
      for (const job of [1, 2]) await run(`${name}${job}`);
    };
    const noting = new Calculator(async ({ name }) => ({ output: ran.push(name) }));
    await Promise.all([..."ab"].map((name) => noting.inOneTurn("lane", inJobs(name))));
    expect(ran).toEqual(["a1", "a2", "b1", "b2"]);
  });

  test("a snapshot's file is read once, by a worker, for all its forms", async () => {
    const { id } = await ok(portal.maintainer.post("/benchmarks/bench/snapshots", {}));
    jobs = [];
    for (const form of ["", "/leaderboard.csv", "/leaderboard.svg"])
      await portal.visitor.read(`/snapshots/${id}${form}`);
    expect(jobs.map(({ name }) => name)).toEqual(["snapshotBoard"]);
  });

  test("results that cannot be scored are refused with the cause", async () => {
    const [{ id }] = (await add(entry("failing", { only: [0.9] }))).entries;
    const { benchmarkId } = only(await portal.ctx.db.select().from(editions));
    await portal.ctx.db
      .insert(editions)
      .values({ benchmarkId, number: 2, normalization: "gap", floor: null, createdAt: new Date() });
    await portal.ctx.db.execute(
      `insert into edition_tasks select e.id, t.task_version_id, t.position
       from editions e, edition_tasks t where e.number = 2`,
    );
    await ok(board());
    // It is another entry, which is not scored again, that has the negative scores.
    await portal.ctx.db
      .update(outsideRuns)
      .set({ status: "failed", results: {} })
      .where(eq(outsideRuns.entryId, id));
    expect(await board()).toMatchObject(refused(409, /floor/));
  });

  test("the JSON text and the data are those of the board", async () => {
    const query = { sort: "score", order: "asc" };
    const { entries } = await getBoard(portal.ctx, "bench", query);
    expect(entries.map((row) => row.entry)).toEqual(["b", "a"]);
    const { board, data } = JSON.parse(await getBoardWithDataJson(portal.ctx, "bench", {}));
    expect(JSON.parse(await getBoardJson(portal.ctx, "bench", query))).toEqual({ ...board, entries });
    expect(data.entries.map(({ runs }) => runs.length)).toEqual([3, 3]);
  });
});

describe("loading", () => {
  test("only an entry that changed is read again", async () => {
    const pieces = [];
    const ctx = watchingLoads((inTransaction) => pieces.push(inTransaction));
    await names(ctx);
    expect(pieces).toEqual([false, false]);
    await add(entry("b", [run("only", 4, 0.9)]));
    expect(await names(ctx)).toEqual(["b", "a"]);
    expect(pieces).toHaveLength(3);
    await add(thrice("c", 0.1));
    expect(await names(ctx)).toEqual(["b", "a", "c"]);
    // A transaction would hold the embedded database's only connection.
    const onServer = Boolean(portal.databaseUrl);
    expect(pieces).toEqual([false, false, onServer, onServer]);
  });

  test("an import that lands between the pieces is seen whole, however often that happens", async () => {
    const many = Array.from({ length: 600 }, (_, index) => run("only", `early-${index}`, 0.1));
    await add([entry("a", many), entry("b", many)]);
    let imports = 0;
    const ctx = watchingLoads((inTransaction) => {
      if (inTransaction) return;
      const late = [run("only", `late-${imports++}`, 0.1)];
      return add([entry("a", late), entry("b", late)]);
    });
    const { entries } = await getBoard(ctx, "bench", {});
    expect(imports).toBeGreaterThan(4);
    expect(entries.map(({ runs }) => runs)).toEqual([603 + imports, 603 + imports]);
  });
});

describe("what counts as a change", () => {
  test("not heartbeats or logs; a run's start does, yet computes nothing", async () => {
    const runner = await scriptedRunner(portal, { slots: 1 });
    await ok((await portal.lab("north")).submit());
    const request = await runner.nextRequest();
    await ok(board());
    const queued = await version();
    await ok(runner.send("run.heartbeat", request, { phase: "running" }));
    await ok(runner.send("run.log", request, { sequence: 0, source: "agent", text: "thinking" }));
    await ok(runner.hello());
    expect(await version()).toBe(queued);

    await ok(runner.start(request));
    expect(await version()).toBeGreaterThan(queued);
    await ok(board());
    expect(jobs).toHaveLength(1);
  });

  test("another benchmark and its results compute nothing here", async () => {
    await ok(board());
    await addBenchmark(portal.ctx, { slug: "other" });
    const before = await portal.ctx.caches.versions();
    await add(thrice("elsewhere", 0.9), { benchmark: "other" });
    const after = await portal.ctx.caches.versions();
    expect(after.of("bench")).toBe(before.of("bench"));
    expect(after.all).toBeGreaterThan(before.all);
    await ok(board());
    expect(jobs).toHaveLength(1);
  });

  test("any write to what a board shows, with no service's help", async () => {
    const { db } = portal.ctx;
    const [{ id }] = (await add(thrice("c", 0.9), { track: "small" })).entries;
    const row = async () => (await ok(board())).entries.find((row) => row.id === id);
    const writes = [
      [db.update(labs).set({ name: "Renamed" }), { lab: { name: "Renamed" } }],
      [db.update(tracks).set({ slug: "tiny" }), { track: "tiny" }],
      [db.update(entries).set({ model: "m2" }), { model: "m2" }],
      [db.update(outsideRuns).set({ hours: 2 }), { hours: 2 }],
      [db.delete(outsideRuns).where(eq(outsideRuns.key, "3")), { runs: 2 }],
    ];
    for (const [write, shown] of writes) {
      expect(await row()).not.toMatchObject(shown);
      await write;
      expect(await row()).toMatchObject(shown);
    }
    await db.delete(outsideRuns);
    await db.delete(entries);
    expect(await names()).toEqual([]);

    const before = await version();
    const kept = { summary: {}, blob: "", archiveBytes: 0, createdAt: new Date() };
    await db
      .insert(snapshots)
      .values({ ...kept, id: "one", benchmarkId: only(await db.select().from(tracks)).benchmarkId });
    expect(await version()).toBeGreaterThan(before);
  });

  test("a private entry reaches no cache, whoever looks at it, until it is published", async () => {
    const [{ id }] = (await add(thrice("hidden", 0.9), { private: true })).entries;
    expect((await portal.maintainer.read(`/entries/${id}`)).row.score).toBe(0.9);
    expect(await getBoardWithDataJson(portal.ctx, "bench", {})).not.toContain("hidden");
    expect(await portal.visitor.get(`/entries/${id}`)).toMatchObject(refused(404));
    await ok(portal.maintainer.post(`/entries/${id}/publish`));
    expect(await names()).toEqual(["hidden", "a", "b"]);
  });

  test("what a transaction saw and then rolled back is never served", async () => {
    const undone = transact(portal.ctx, async (ctx) => {
      await ctx.db.update(entries).set({ name: "undone" });
      throw new Error((await names(ctx)).join());
    });
    await expect(undone).rejects.toThrow("undone,undone");
    await add(thrice("c", 0.1));
    expect(await names()).toEqual([..."abc"]);
  });
});

test("a second portal on the database sees the first one's writes at once", async () => {
  const database = portal.databaseUrl && (await openPostgres(portal.databaseUrl, ownPath("drizzle")));
  onTestFinished(() => database?.close());
  const { db } = database ?? portal.ctx;
  const second = { ...portal.ctx, db, caches: createCaches(db) };
  expect(await names(second)).toEqual([..."ab"]);
  await add(thrice("c", 0.9));
  expect(await names(second)).toEqual([..."cab"]);
});

test("writers do not wait for each other, and the one that commits last is not missed", async ({ skip }) => {
  skip(!portal.databaseUrl, "The embedded database has one connection.");
  const rename = (db, from, name) => db.update(entries).set({ name }).where(eq(entries.name, from));
  await portal.ctx.db.transaction(async (slow) => {
    await rename(slow, "a", "late");
    await rename(portal.ctx.db, "b", "early");
    expect(await names()).toEqual(["a", "early"]);
  });
  expect(await names()).toEqual(["late", "early"]);
  expect(await portal.ctx.db.$count(changes, eq(changes.scope, "benchmark"))).toBe(2);
});
