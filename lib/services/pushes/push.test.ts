import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { recompute } from "@/lib/boards/verify";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { loadCatalog } from "@/lib/server/catalog";
import { ownPath } from "@/lib/server/root";
import { DAY_SEC } from "../context";
import { entry, run } from "../imports/testing/results";
import { ok, refused } from "../testing/caller";
import { taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { benchmarkFolder, manifestText, pushFolder } from "../testing/push";
import { scriptedRunner } from "../testing/scripted-runner";
import { pruneUploads } from "./uploads";

const portal = usePortal();

const push = (dir, options) => pushFolder(portal, dir, options);
const board = (slug = "bench") => portal.visitor.read(`/benchmarks/${slug}/leaderboard`);

test("a push creates a benchmark, sends only what changed, and protects the runs on it", async () => {
  const tasks = { one: taskFiles(), two: taskFiles({ instruction: "Second." }) };
  const empty = await portal.stored();
  expect(await push(benchmarkFolder(tasks), { dryRun: true })).toMatchObject({
    changed: true,
    missing: ["one", "two"],
  });
  expect(await portal.stored()).toEqual(empty);

  expect(await push(benchmarkFolder(tasks))).toMatchObject({
    benchmark: { slug: "bench", edition: 1, created: true },
    uploaded: ["one", "two"],
    judging: null,
  });
  expect((await portal.visitor.read("/benchmarks/bench/tasks/two")).instruction).toBe("Second.");
  const pushed = await portal.stored();
  expect(pushed.task_uploads).toEqual([]);
  expect(JSON.stringify(pushed.audit_log)).toContain("benchmark.pushed");
  expect(await push(benchmarkFolder(tasks))).toMatchObject({ changed: false, uploaded: [] });
  expect(await portal.stored()).toEqual(pushed);

  const longer = { tracks: [{ ...TRACK, time_sec: 900 }] };
  expect(await push(benchmarkFolder(tasks, longer))).toMatchObject({
    changed: true,
    benchmark: { edition: 1 },
  });
  const runner = await scriptedRunner(portal);
  await ok(portal.maintainer.submit());
  await runner.complete(0.6);
  const request = await runner.nextRequest();
  const substitutes = [{ wanted: "python:3", used: "local/python" }];
  const tests = [true, false].map((passed) => ({ name: `is ${passed}`, passed }));
  await ok(runner.start(request));
  await ok(
    runner.send("run.graded", request, { results: { main: { value: 0.8 } }, notes: { tests, substitutes } }),
  );
  await ok(runner.finish(request));
  const [row] = (await board()).entries;
  expect(row).toMatchObject({ score: 0.7, completion: 0.75, substitutes });
  const { tasks: pinned } = await portal.visitor.read("/benchmarks/bench");
  const tested = pinned.find(({ version }) => version === request.taskVersion).slug;
  expect((await portal.visitor.read(`/entries/${row.id}/tasks/${tested}`)).runs).toMatchObject([
    { completion: 0.5, tests },
  ]);
  const { id } = await ok(portal.maintainer.post("/benchmarks/bench/snapshots", {}));
  const snapshot = await portal.visitor.read(`/snapshots/${id}/download`);
  expect(recompute(snapshot)).toMatchObject({ problem: null, differences: [], unstated: [] });

  const before = await portal.stored();
  const edited = benchmarkFolder({ ...tasks, two: taskFiles({ instruction: "Reworded." }) }, longer);
  await expect(push(benchmarkFolder(tasks))).rejects.toThrow(/have run on the track "small"/);
  await expect(push(edited, { tasks: ["one"] })).rejects.toThrow(/lacks 1 of the 2 tasks.*"two".*--as/);
  await expect(push(edited, { tasks: ["ome"] })).rejects.toThrow(/did you mean "one"/);
  await expect(push(edited, { judges: ["openai/gpt-5"] })).rejects.toThrow(/No model judges/);
  await expect(push(edited)).rejects.toThrow(/would unrank an entry.*"probe".*--force/);
  const unscorable = benchmarkFolder({ ...tasks, three: taskFiles({ metric: { reference: -1 } }) }, longer);
  await expect(push(unscorable, { force: true })).rejects.toThrow(/cannot be scored/);
  expect(await portal.stored()).toEqual(before);

  expect(await push(edited, { force: true })).toMatchObject({
    benchmark: { edition: 2 },
    uploaded: ["two"],
    tasks: [{ change: "unchanged" }, { change: "changed" }],
    affected: [{ entry: "probe", before: 0.7, after: null }],
  });
  expect((await board()).entries).toMatchObject([{ score: null, unranked: "No runs on two." }]);
  expect(await push(benchmarkFolder(tasks, longer))).toMatchObject({ uploaded: [], affected: [] });
  expect((await board()).entries).toMatchObject([{ score: 0.7 }]);

  const imported = entry("imported", [run("one", 1, 0, { tests })]);
  await ok(
    portal.maintainer.post("/imports", {
      benchmark: "bench",
      results: { format: "harbor", entries: [imported] },
    }),
  );
  expect((await board()).entries[1].tasks[0]).toMatchObject({ task: "one", completion: 0.5 });
});

test("the portal believes only the files that it holds, and drops those that no push takes up", async () => {
  const { maintainer, ctx } = portal;
  const empty = await portal.stored();
  const upload = (files) => maintainer.send("POST", "/task-uploads?task=one", { body: tarGz(files) });
  expect(await upload({ ...taskFiles(), "instruction.md": " " })).toMatchObject(
    refused(400, /empty instruction/),
  );
  const task = await ok(upload(taskFiles()));
  const manifest = manifestText();
  const send = (tasks) => maintainer.post("/benchmarks/bench/push", { manifest, tasks });
  expect(await send([task, { slug: "two", hash: "0".repeat(64) }])).toMatchObject(
    refused(409, /lacks.*"two"/),
  );
  expect(await send([task, task])).toMatchObject(refused(400, /listed twice/));
  expect((await portal.visitor.get("/benchmarks/bench")).status).toBe(404);

  await pruneUploads(ctx);
  expect((await portal.stored()).task_uploads).toHaveLength(1);
  portal.pass(DAY_SEC + 1);
  await pruneUploads(ctx);
  const { files, ...tables } = await portal.stored();
  expect({ ...tables, files: empty.files }).toEqual(empty);
  expect(files.filter((file) => file.length > 64 && !empty.files.includes(file))).toEqual([]);
});

test("a described benchmark becomes runnable, and its published rows stay through a change of the catalog", async () => {
  const catalog = tempDir();
  const home = path.join(catalog, "researcharena");
  cpSync(ownPath("catalog", "researcharena"), home, { recursive: true });
  await loadCatalog(portal.ctx, catalog);
  const published = await board("researcharena");
  const described = await portal.visitor.read("/benchmarks/researcharena");

  const subtasks = [{ slug: "paper", primary: true, metrics: [{ slug: "peer-review" }] }];
  const grader = { kind: "review", reviewers: ["openai/gpt-5"], budget_usd: 1 };
  const files = ({ category }) =>
    taskFiles({ assay: { subtasks, grader, category }, instruction: "Their words." });
  const dir = benchmarkFolder(Object.fromEntries(described.tasks.map((task) => [task.slug, files(task)])), {
    slug: "researcharena",
    normalization: "none",
    tracks: [{ ...TRACK, slug: "published" }],
  });
  const part = { tasks: [described.tasks[0].slug], showInstructions: false };
  await expect(push(dir, part)).rejects.toThrow(/lacks 12 of the 13 tasks.*--as/);
  const pushed = await push(dir, { showInstructions: false, judges: ["openai/gpt-5", "openai/unpriced"] });
  expect(pushed).toMatchObject({ affected: [], judging: { models: ["openai/gpt-5", "openai/unpriced"] } });
  expect(pushed.notices.join()).toMatch(/submissions are refused/);
  expect(await portal.maintainer.submit(undefined, { benchmark: "researcharena" })).toMatchObject(
    refused(409, /openai/),
  );
  expect(await push(dir, { judges: pushed.judging.models })).toMatchObject({ changed: false });
  const task = await portal.visitor.read(`/benchmarks/researcharena/tasks/${part.tasks[0]}`);
  expect(JSON.stringify(task)).not.toContain("Their words");

  const about = path.join(home, "about.toml");
  writeFileSync(about, readFileSync(about, "utf8").replace("notes = [", 'notes = [\n"A later note.",'));
  await loadCatalog(portal.ctx, catalog);
  const hosted = await portal.visitor.read("/benchmarks/researcharena");
  expect(hosted).toMatchObject({ name: "ResearchArena", runnable: true, edition: 2, runsPerTask: 3 });
  expect(hosted.about.notes[0]).toBe("A later note.");
  expect(hosted.tracks).toMatchObject([{ slug: "published", limits: { timeSec: 600 } }, { slug: "outside" }]);
  const figures = ({ entries }) =>
    entries.map(({ id, rank, score, budget }) => ({ id, rank, score, budget }));
  expect(figures(await board("researcharena"))).toEqual(figures(published));

  await push(dir, { ...part, as: "trial" });
  const trial = await portal.visitor.read("/benchmarks/trial");
  expect(trial.summary).toMatch(/^1 of the 13 tasks of ResearchArena/);
  expect(trial.about).toMatchObject({ humanResults: [], notes: [] });
  expect(trial.about.panels.map(({ slug }) => slug)).toContain("dimensions");
});
