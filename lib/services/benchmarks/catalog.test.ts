import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { and, eq, sql } from "drizzle-orm";
import { afterAll, beforeEach, expect, test } from "vitest";
import { benchmarks, catalogLoads, entries, outsideRuns, tracks } from "@/lib/db";
import { copyPublished, PUBLISHED } from "@/lib/formats/catalog/testing/published";
import { filesOf } from "@/lib/formats/catalog/testing/sample";
import { loadCatalog } from "@/lib/server/catalog";
import { Closers } from "@/lib/server/closers";
import { openStores } from "@/lib/server/stores";
import { refused } from "../testing/caller";
import { testDatabaseUrl } from "../testing/database";
import { addBenchmark, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { loadBenchmark } from "./load";

const portal = usePortal();
const root = mkdtempSync(path.join(tmpdir(), "assay-catalog-"));
beforeEach(() => rmSync(root, { recursive: true, force: true }));
afterAll(() => rmSync(root, { recursive: true, force: true }));

function write(files, slug = "sample") {
  rmSync(path.join(root, slug), { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, slug, name)), { recursive: true });
    writeFileSync(path.join(root, slug, name), text);
  }
}
const load = (change) => (write(filesOf(change)), loadCatalog(portal.ctx, root));

/** The sample with its tasks' files, and nothing published unless `change` keeps it. */
function runnableFiles(change = () => {}, task = taskFiles()) {
  const files = filesOf((f) => {
    f.benchmark.tracks = [{ ...TRACK }];
    delete f.tasks;
    change(f);
  });
  for (const slug of ["first", "second"])
    for (const [name, text] of Object.entries(task)) files[`tasks/${slug}/${name}`] = text;
  return files;
}

const benchmark = () => portal.visitor.read("/benchmarks/sample");
const rows = async () => (await portal.visitor.read("/benchmarks/sample/leaderboard")).entries;
const scores = async () => Object.fromEntries((await rows()).map((row) => [row.entry, row.score]));
const edit = (table, where, set) => portal.ctx.db.update(table).set(set).where(where);
const named = (name) => eq(entries.name, name);
const runsOfRan = async () =>
  (await rows()).find((row) => row.entry === "Ran").tasks.map((task) => task.runScores);

test("a second load changes nothing, even when a comment makes it read the files again", async () => {
  await load();
  expect(await scores()).toEqual({ Ran: expect.closeTo(0.6), Told: 0.25 });
  const before = await portal.stored();
  await load();
  expect(await portal.stored()).toEqual(before);

  const files = filesOf();
  write({ ...files, "about.toml": `# A comment\n${files["about.toml"]}` });
  await loadCatalog(portal.ctx, root);
  expect({ ...(await portal.stored()), benchmarks: before.benchmarks }).toEqual(before);
});

test("a changed catalog corrects, adds and removes what it loaded, and ids stay", async () => {
  await load();
  const [{ id }] = await rows();
  await load((f) => {
    f.benchmark.name = "Renamed";
    f.benchmark.published_tracks = [{ slug: "short", name: "Short", hours: 2 }];
    f.about.notes = ["Only note."];
    f.tasks.tasks.push({ slug: "third", title: "Third" });
    f.entries.entries = [{ slug: "ran", name: "Ran", model: "m2" }];
    f.runs = [f.runs[0], "ran,first,1,graded,0.3,", "ran,second,1,failed,,", "ran,third,1,graded,0.6,"];
  });
  expect(await benchmark()).toMatchObject({
    ...{ name: "Renamed", edition: 2, about: { notes: ["Only note."] } },
    tracks: [{ slug: "short", budget: { hours: 2 } }],
  });
  expect(await rows()).toMatchObject([{ id, model: "m2", notes: [], provenance: "reported" }]);
  expect(await runsOfRan()).toEqual([[0.3], [0], [0.6]]);
});

test("a maintainer's edits outlive every later load, and the fields beside them are still updated", async () => {
  await load();
  await edit(benchmarks, eq(benchmarks.slug, "sample"), {
    name: "Ours",
    about: sql`jsonb_set(jsonb_set(about, '{notes}', '["Second note.", "Our note."]'), '{panels,0,title}', '"Prose"')`,
  });
  await edit(tracks, eq(tracks.slug, "short"), { budget: { hours: 1, usd: 3, hardware: null } });
  await edit(entries, named("Ran"), {
    model: "ours",
    outside: sql`jsonb_set(outside, '{date}', '"2024-12-31"')`,
  });
  await edit(entries, named("Told"), { visibility: "private" });
  await edit(outsideRuns, sql`results #> '{main,value}' = '0.2'`, { status: "disqualified" });
  await portal.ctx.db.delete(outsideRuns).where(eq(outsideRuns.key, "2"));

  for (const turn of [2, 3]) {
    await load((f) => {
      Object.assign(f.benchmark, { name: `Name ${turn}`, summary: `Summary ${turn}` });
      f.benchmark.published_tracks[0] = { slug: "short", name: "Short", hours: turn, usd: turn * 10 };
      f.about.notes.push(`Note ${turn}.`);
      Object.assign(f.about.panels[0], { title: `Title ${turn}`, about: `About ${turn}` });
      Object.assign(f.entries.entries[0], {
        model: `m${turn}`,
        date: `2025-0${turn}-01`,
        notes: [`N${turn}`],
      });
      f.entries.entries[1].name = `Told ${turn}`;
      f.runs = [
        f.runs[0],
        "ran,first,1,graded,0.1,",
        "ran,first,2,graded,0.5,",
        `ran,second,1,graded,${turn},`,
      ];
    });
    expect(await benchmark()).toMatchObject({
      ...{ name: "Ours", summary: `Summary ${turn}` },
      tracks: [{ budget: { hours: turn, usd: 3 } }, {}],
      about: {
        notes: ["Second note.", "Our note.", `Note ${turn}.`],
        panels: [{ title: "Prose", about: `About ${turn}` }],
      },
    });
    expect(await rows()).toMatchObject([{ model: "ours", date: "2024-12-31", notes: [`N${turn}`] }]);
    expect(await runsOfRan()).toEqual([[0], [turn]]);
  }
});

test("a removed row never comes back, and an edited one stays when the catalog drops it", async () => {
  await load();
  await portal.ctx.db.delete(entries).where(named("Told"));
  await portal.ctx.db.delete(tracks).where(eq(tracks.slug, "long"));
  await edit(entries, named("Ran"), { name: "Kept" });
  const dropAll = (f) => {
    f.benchmark.published_tracks = [{ slug: "other", name: "Other" }];
    f.entries.entries = [];
    delete f.entries.defaults;
    delete f.runs;
  };
  for (const change of [(f) => (f.entries.entries[1].name = "Back"), dropAll, undefined]) {
    await load(change);
    expect(await rows()).toMatchObject([{ entry: "Kept", track: "short", runs: 3 }]);
    expect((await benchmark()).tracks.map(({ slug }) => slug)).not.toContain("long");
  }
});

test("an edition that a maintainer pinned stays, and published runs count on its versions of the tasks", async () => {
  await load();
  const tasks = { first: taskFiles(), second: taskFiles() };
  await addBenchmark(portal.ctx, { slug: "sample", normalization: "none", tasks });
  await load((f) => {
    f.tasks.tasks.push({ slug: "third", title: "Third" });
    f.runs.push("ran,third,1,graded,0,");
  });
  expect(await benchmark()).toMatchObject({ edition: 2, runnable: true, tasks: [{}, {}] });
  // The catalog now says that the other's total is over three tasks.
  expect(await scores()).toEqual({ Ran: expect.closeTo(0.6), Told: null });
});

test("published figures stay when the catalog gains the tasks' files, and a track's limits never change", async () => {
  await load();
  write(runnableFiles());
  expect(await loadCatalog(portal.ctx, root)).toMatchObject([{ slug: "sample", taskHashes: { length: 2 } }]);
  expect(await scores()).toEqual({ Ran: expect.closeTo(0.6), Told: 0.25 });

  write(runnableFiles((f) => (f.benchmark.tracks[0].time_sec = 5)));
  await loadCatalog(portal.ctx, root);
  expect(await benchmark()).toMatchObject({
    ...{ edition: 2, runnable: true },
    tracks: [{ limits: { timeSec: TRACK.time_sec } }, {}, {}],
  });
});

test("a benchmark that a maintainer made under the same slug is left alone", async () => {
  await addBenchmark(portal.ctx, { slug: "sample" });
  const before = await portal.stored();
  expect(await load()).toEqual([]);
  expect(await portal.stored()).toEqual(before);
});

test("a benchmark loaded before loads were recorded keeps its edits and takes new tasks and rows", async () => {
  write(runnableFiles((f) => ["about", "entries", "runs"].forEach((name) => delete f[name])));
  await loadCatalog(portal.ctx, root);
  await portal.ctx.db.delete(catalogLoads);
  await edit(benchmarks, eq(benchmarks.slug, "sample"), { name: "Ours" });

  write(runnableFiles(undefined, taskFiles({ instruction: "Write a better number." })));
  await loadCatalog(portal.ctx, root);
  expect(await benchmark()).toMatchObject({ name: "Ours", edition: 2, about: { notes: { length: 2 } } });
  expect(await rows()).toHaveLength(2);
});

test("a benchmark that cannot be read, scored or stored changes nothing", async () => {
  await load();
  const before = await portal.stored();
  const renamed = (change) => load((f) => ((f.benchmark.name = "New"), change(f)));
  await expect(renamed((f) => f.runs.push("ran,third,1,graded,1,"))).rejects.toThrow(/runs.csv, line 5/);
  await expect(renamed((f) => (f.benchmark.normalization = "ratio"))).rejects.toThrow(/reference is missing/);

  await portal.ctx.db.execute(sql`alter table outside_runs add constraint broken check (key <> '9')`);
  await expect(renamed((f) => f.runs.push("ran,first,9,graded,1,"))).rejects.toThrow(/outside_runs/);
  await portal.ctx.db.execute(sql`alter table outside_runs drop constraint broken`);
  expect(await portal.stored()).toEqual(before);
});

test("portals that start together on an empty database load it once", async ({ onTestFinished }) => {
  write(filesOf());
  const closers = new Closers();
  onTestFinished(closers.close);
  const databaseUrl = await testDatabaseUrl(closers);
  const start = async (name) => {
    // Each has its own folder, as opening one empties its scratch space.
    const options = { dataDir: path.join(root, name), databaseUrl, deliveryRetrySec: 0, log: portal.ctx.log };
    // The embedded database has one portal by its lock, so there they share it.
    const ctx = databaseUrl ? { ...portal.ctx, ...(await openStores(options, closers)) } : portal.ctx;
    await loadCatalog(ctx, root);
    return ctx;
  };
  const [ctx] = await Promise.all([".a", ".b", ".c"].map(start));
  expect((await loadBenchmark(ctx, "sample")).edition.number).toBe(1);
  expect(await ctx.db.$count(outsideRuns)).toBe(3);
});

test("the published benchmarks load in their order, with fixed ids, and take no agents", async () => {
  await addBenchmark(portal.ctx);
  copyPublished(root);
  await loadCatalog(portal.ctx, root);

  const { items } = await portal.visitor.read("/benchmarks");
  expect(items.map(({ slug, runnable }) => [slug, runnable])).toEqual([
    ...PUBLISHED.map((slug) => [slug, false]),
    ["bench", true],
  ]);
  expect(
    await portal.ctx.db.$count(
      entries,
      and(eq(entries.provenance, "reported"), eq(entries.visibility, "public")),
    ),
  ).toBe(36);
  expect(await portal.ctx.db.$count(outsideRuns)).toBe(540 + 117);
  expect(await portal.visitor.read("/entries/df1b9330-8063-85c9-8dfb-3c9b93ecc517")).toMatchObject({
    name: "RG-Agent",
    row: { score: expect.closeTo(0.763, 3) },
  });

  const lab = await portal.lab("alpha");
  const before = await portal.stored();
  expect(await lab.submit(undefined, { benchmark: "paperbench" })).toMatchObject(
    refused(400, /cannot run agents on it.*assay import/),
  );
  expect(await portal.stored()).toEqual(before);
});
