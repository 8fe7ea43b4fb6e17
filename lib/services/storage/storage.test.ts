import { rmSync, utimesSync } from "node:fs";
import path from "node:path";
import { eq, getTableColumns, getTableName, is, Table } from "drizzle-orm";
import { beforeEach, expect, test, vi } from "vitest";
import { blobPath } from "@/lib/blobs/workroom";
import { artifacts, blobStore, pendingScans, runs, submissions } from "@/lib/db";
import * as schema from "@/lib/db/schema";
import { sha256 } from "@/lib/formats/signature";
import { passCheck } from "../checks/testing/scripted";
import { DAY_SEC } from "../context";
import { correctionScene, withGrader } from "../corrections/testing/scene";
import { raiseFlag } from "../integrity/testing/flag";
import { ok, refused } from "../testing/caller";
import { taskFiles, TRACK } from "../testing/fixtures";
import { offerJudges } from "../testing/judges";
import { usePortal } from "../testing/portal";
import { collectStep } from "./collect";
import { collectDaily } from "./daily";
import { holdingBlobs } from "./hold";
import { namedBlobs, NAMING_TABLES } from "./named";
import { claimStore } from "./owner";
import { fileRounds } from "./rounds";
import { releaseDoubtedBlobs } from "./shared-blobs";
import { namesOf, putStray } from "./testing/files";

const portal = usePortal();
const EVERY_KIND = { checkpoint: 1, logs: 1, reproduction: 1, workspace: 1 };

beforeEach(async () => {
  const { blobs } = portal.ctx;
  for (const name of await namesOf(blobs.list())) await blobs.remove(name);
  portal.pass(-60);
  await claimStore(portal.ctx);
  portal.pass(60);
});

const collect = (step = {}) => portal.maintainer.post("/storage/collect", { dryRun: false, ...step });
const keep = (days) => portal.maintainer.patch("/storage", { days });
const expired = async () => (await ok(collect())).expired.files;
const scanned = () => portal.ctx.db.delete(pendingScans);
/** Moving the clock would take the runner offline, so the runs are made older instead. */
const age = (days) =>
  portal.ctx.db.execute(`update runs set finished_at = finished_at - interval '${days} days 1 second'`);
const later = () => age(2).then(scanned).then(expired);

test("the collector knows every table that names blobs", () => {
  const tables = Object.values(schema).filter((table) => is(table, Table));
  const columns = tables.flatMap((table) =>
    Object.keys(getTableColumns(table)).map((column) => `${getTableName(table)}.${column}`),
  );
  expect(columns.filter((column) => /\..*(blob|sha256|archive(?!Bytes))/i.test(column)).sort()).toEqual(
    NAMING_TABLES.map((table) => `${getTableName(table)}.blob`).sort(),
  );
});

test("the collector removes what nothing names, after a day, and never during a backup", async () => {
  const { ctx, maintainer } = portal;
  const scene = await correctionScene(portal);
  await scene.enter("one", 0.5);
  await ok(maintainer.post("/benchmarks/bench/snapshots", {}));
  await scene.propose(withGrader("not yet applied"));
  const needed = await namesOf(ctx.blobs.list());
  expect(await namesOf(namedBlobs(ctx.db, "", 2))).toEqual(needed);
  const root = path.dirname(ctx.blobs.scratchDir);
  const older = await putStray(ctx.blobs, "from an earlier database");
  utimesSync(path.join(root, blobPath(older)), 0, 0);
  for (const content of ["a", "b", "c"]) await putStray(ctx.blobs, content);
  const three = { files: 3, bytes: 3 };

  expect(await ok(collect())).toMatchObject({ removed: { files: 0 }, recent: three, next: null });
  portal.pass(2 * DAY_SEC);
  const before = await portal.stored();
  expect(await ok(collect({ dryRun: true }))).toMatchObject({ removed: three, inherited: { files: 1 } });
  expect(await portal.stored()).toEqual(before);

  await holdingBlobs(ctx, "a backup", async () => {
    expect(await collect()).toMatchObject(refused(409, /during a backup/));
    await collectDaily(ctx);
    await ctx.blobs.doubt(sha256("a"));
    await releaseDoubtedBlobs(ctx);
    expect(await namesOf(ctx.blobs.list())).toHaveLength(needed.length + 4);
  });

  // In small steps, which must neither pass over a file nor count one twice.
  await ctx.blobs.remove(needed[1]);
  const steps = [];
  for (let after = ""; after !== null; after = steps.at(-1).next)
    steps.push(
      await collectStep(ctx, null, { dryRun: false, inherited: false, after }, { looks: 2, asks: 1 }),
    );
  expect(steps.flatMap(({ missing }) => missing)).toEqual([needed[1]]);
  expect(await namesOf(ctx.blobs.list())).toEqual([...needed.toSpliced(1, 1), older].sort());
  expect((await ok(collect({ inherited: true }))).removed.files).toBe(1);
  expect(await namesOf(ctx.blobs.list())).toEqual(needed.toSpliced(1, 1));

  // The round that the backup put off is still due, and only one of two portals makes it.
  const listing = vi.spyOn(ctx.blobs, "list");
  const rounds = [fileRounds(ctx), fileRounds(ctx)];
  for (const round of rounds) await round();
  expect(listing, "as they start").not.toHaveBeenCalled();
  await Promise.all(rounds.map((round) => round()));
  expect(listing).toHaveBeenCalledTimes(1);
  listing.mockRestore();

  rmSync(path.join(root, "owner.json"));
  expect(await collect()).toMatchObject(refused(409, /no longer marked as this database's/));
  await ctx.db.update(blobStore).set({ kind: "s3", place: "s3://bucket/" });
  await expect(claimStore(ctx)).rejects.toThrow(
    /keeps its files in s3:\/\/bucket\/, but the settings lead to/,
  );
});

test("a data folder that changes hands keeps the last database's files", async () => {
  const { ctx } = portal;
  const theirs = await putStray(ctx.blobs, "named by the last database");
  await ctx.blobs.doubt(theirs);
  await ctx.db.delete(blobStore);
  // A file's age goes by the real clock, so this is well past it.
  portal.pass(DAY_SEC);
  await claimStore(ctx);

  portal.pass(2 * DAY_SEC);
  await releaseDoubtedBlobs(ctx);
  await collectDaily(ctx);
  expect(await ok(collect())).toMatchObject({ removed: { files: 0 }, inherited: { files: 1 } });
});

test("a rule takes a smoke run's files once nobody reviews them, and says that they expired", async () => {
  const { ctx, maintainer } = portal;
  const scene = await correctionScene(portal);
  const { run } = await scene.submit("smoke", { smoke: "true" });
  const request = await scene.begin();
  await ok(scene.runner.upload(request, "logs", "notes"));
  await ok(scene.runner.upload(request, "workspace", "work", { logs: sha256("notes") }));
  await ok(scene.runner.upload(request, "reproduction", "output"));
  await scene.end(request, 0.5);
  await age(10);

  expect(await expired(), "with no rule").toBe(0);
  for (const days of [{ workspace: 0 }, { workspace: 1.5 }, { snapshot: 1 }])
    expect(await keep(days)).toMatchObject(refused(400, /days/));
  await ok(keep({ ...EVERY_KIND, workspace: 11 }));
  expect(await expired(), "before its scan").toBe(0);
  await scanned();
  const flag = await raiseFlag(ctx, run, { detector: "inspector" });
  expect(await expired(), "with an open flag").toBe(0);
  await ok(
    maintainer.post(`/runs/${run}/review/flag-decisions`, {
      flags: [flag],
      state: "dismissed",
      reason: "Harmless.",
    }),
  );
  const setStatus = (status) => ctx.db.update(runs).set({ status }).where(eq(runs.id, run)).then(scanned);
  await setStatus("disqualified");
  expect(await expired(), "while disqualified").toBe(0);
  await setStatus("infrastructure");
  expect(await expired(), "while held").toBe(0);
  await setStatus("graded");

  expect((await ok(collect({ dryRun: true }))).expired).toEqual({ files: 2, bytes: 11 });
  expect(await expired()).toBe(2);
  const { kinds } = await ok(keep({ workspace: 10, logs: null }));
  expect(kinds.slice(1, 4)).toMatchObject([
    { kind: "logs", files: 0, days: null },
    { kind: "reproduction", files: 0, days: 1 },
    { kind: "workspace", files: 1, bytes: 4, days: 10, due: { files: 1, bytes: 4 } },
  ]);
  expect(await expired()).toBe(1);

  for (const content of ["notes", "work", "output"]) expect(await ctx.blobs.has(sha256(content))).toBe(false);
  expect(await scene.lab.read(`/runs/${run}`)).toMatchObject({
    status: "graded",
    files: {
      workspace: null,
      expired: { workspace: { days: 10, archiveBytes: 4 }, logs: {}, reproduction: {} },
    },
  });
  expect(await scene.lab.get(`/runs/${run}/files/archive`)).toMatchObject(
    refused(404, /workspace expired on \d{4}-\d\d-\d\d, under a rule that keeps such files for 10 days/),
  );
});

test("no rule takes what a board or its regrade needs, until the task is replaced", async () => {
  const { ctx } = portal;
  const scene = await correctionScene(portal);
  const { run } = await scene.enter("one", 0.5);
  await scene.submit("failing");
  const failing = await scene.begin();
  await ok(scene.runner.upload(failing, "checkpoint", "half done"));
  await scene.end(failing, null);
  await ok(keep(EVERY_KIND));

  expect(await later(), "only the checkpoint").toBe(1);
  expect(await ctx.db.$count(artifacts)).toBe(0);

  const regrade = await scene.propose(withGrader("stricter"));
  await scene.upkeep();
  const trial = await scene.begin();
  await ok(scene.runner.upload(trial, "reproduction", "judged"));
  await scene.end(trial, 0.25);
  expect(await later(), "while the correction is open").toBe(0);
  await scene.apply(regrade);
  expect(await later(), "once it counts on the new version").toBe(0);
  await ok(scene.lab.get(`/runs/${run}/files/archive`));

  await scene.apply(await scene.propose({ ...taskFiles(), "instruction.md": "Another question." }));
  expect(await later(), "its workspace, and its trial's copy and reproduction").toBe(3);
  expect(await scene.lab.get(`/runs/${run}/files/archive`)).toMatchObject(refused(404, /expired/));
  expect(await namesOf(ctx.blobs.list())).toEqual(await namesOf(namedBlobs(ctx.db)));
});

test("no rule takes the files of a run that is being extended, inspected or checked", async () => {
  const { ctx, maintainer } = portal;
  const longer = { ...TRACK, slug: "long", time_sec: 1200, extends: "small" };
  const scene = await correctionScene(portal, { tracks: [TRACK, longer], hello: { providers: ["openai"] } });
  await ok(keep(EVERY_KIND));

  const first = await scene.enter("first", 0.5);
  await ok(scene.lab.post(`/submissions/${first.id}/extend`, {}));
  // So that the board is no reason to keep them.
  await ctx.db.update(submissions).set({ smoke: true }).where(eq(submissions.id, first.id));
  expect(await later(), "while its extension waits").toBe(0);
  await scene.answer({ first: 0.7 });
  expect(await later(), "once that has ended").toBe(1);

  const { run } = await scene.enter("second", 0.5, { query: { smoke: "true" } });
  const json = { model: "openai/inspector", budgetUsd: 5 };
  await offerJudges(portal, [json.model], () => {});
  await ok(maintainer.put("/benchmarks/bench/inspector", json));
  await ok(maintainer.post(`/runs/${run}/inspections`));
  expect(await later(), "while its inspection waits").toBe(0);
  await scene.end(await scene.begin(), null);
  expect(await later(), "its workspace, and the inspection's copy").toBe(2);

  const check = await ok(maintainer.post("/benchmarks/bench/tasks/only/checks", {}));
  const probe = await scene.begin();
  await scene.save(probe);
  await scene.end(probe, 0.5);
  expect(await later(), "while the check may grade it again").toBe(0);
  await passCheck(ctx, check.id);
  expect(await later(), "once the check has ended").toBe(1);
});
