import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { auditLog } from "@/lib/db";
import { ownPath } from "@/lib/server/root";
import { readVersions } from "../cache/versions";
import { DAY_SEC } from "../context";
import { liftEmbargoes } from "../ledger/embargo";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { PUBLIC_ACTS } from "./public-acts";
import { SENTENCES } from "./sentences";

const portal = usePortal();

const history = async (query = "") => (await portal.visitor.read(`/benchmarks/bench/changes${query}`)).items;
const told = (items) => items.map(({ sentence, note }) => (note ? `${sentence} ${note}` : sentence));

/** A maintainer who gave no name, and a lab. */
async function scene() {
  portal.goTo("2026-10-01T12:00Z");
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  const mia = await portal.signIn("mia@portal.test");
  await ok(portal.maintainer.post("/maintainers", { email: "mia@portal.test" }));
  const disqualify = ({ runs }, reason) =>
    ok(mia.post(`/runs/${runs[0].id}/review/disqualification`, { reason }));
  return { mia, lab: await portal.lab("a"), runner: await scriptedRunner(portal), disqualify };
}

test("every action in the code has a sentence, and every sentence an action", () => {
  const root = ownPath("lib", "services");
  const calls = readdirSync(root, { recursive: true })
    .filter((file) => !/\.test\.ts$|^audit-log|testing/.test(file) && file.endsWith(".ts"))
    .flatMap((file) => readFileSync(path.join(root, file), "utf8").match(/\baudit\w*\(\s*ctx,[^;]*/g) ?? []);
  const actions = new Set(calls.flatMap((call) => call.match(/(?<=")[a-z]+\.[a-z-]+(?=")/g) ?? []));
  expect(Object.keys(SENTENCES).sort()).toEqual([...actions].sort());
  expect(Object.keys(PUBLIC_ACTS).filter((action) => !actions.has(action))).toEqual([]);
});

test("the log says who did what, is filtered and paged, and cannot be changed", async () => {
  const { mia, lab, runner, disqualify } = await scene();
  await addBenchmark(portal.ctx, { slug: "other" });
  const submission = await ok(lab.submit(agentArchive("copier")));
  await runner.complete(0.9);
  portal.pass(DAY_SEC);
  await disqualify(submission, "It read the answers.");
  await ok(mia.patch("/benchmarks/other/rules", { entriesPerLab: 2 }));
  await ok(mia.put("/labs/a/quota", { hours: 5 }));
  const log = async (query) => (await mia.read(`/audit?${query}`)).items;

  const mine = [
    "mia@portal.test set the quota of a to 5 hours.",
    "mia@portal.test set each lab's limit to 2 entries.",
    "mia@portal.test disqualified run 1 on only by “copier” of a. It read the answers.",
  ];
  expect(told(await log(`person=${mia.id}`))).toEqual(mine);
  expect(told(await log("from=2026-10-02&to=2026-10-02"))).toEqual(mine);
  expect((await log("to=2026-10-01")).map(({ action }) => action)).toEqual([
    "runner.registered",
    "maintainer.added",
  ]);
  expect(told(await log("benchmark=other"))).toEqual([mine[1]]);
  expect((await log("by=anyone&benchmark=bench")).map(({ action }) => action)).toEqual([
    "run.disqualified",
    "submission.created",
    "benchmark.edition-pinned",
  ]);
  expect(await log("action=run")).toMatchObject([
    { benchmark: { slug: "bench" }, public: true, path: `/runs/${submission.runs[0].id}/review` },
  ]);
  expect(told(await log("by=labs"))).toEqual([
    "owner@a.test submitted “copier” of a.",
    "owner@a.test created the lab a.",
  ]);
  expect(await log(`by=anyone&subject=${submission.entry.id}`)).toHaveLength(2);
  expect(await mia.read("/audit?limit=1&offset=1")).toMatchObject({
    items: [{ sentence: mine[1] }],
    nextOffset: 2,
  });
  expect(told(await log("by=anyone")).join()).not.toMatch(/undefined|null|NaN| did /);
  expect(await mia.get("/audit?action=%25")).toMatchObject(refused(400, /action: must be/));
  expect(await mia.get("/audit?from=1/2/2026")).toMatchObject(refused(400, /from: must be a day/));

  // An act stays a maintainer's after they have stopped being one.
  await ok(portal.maintainer.delete(`/maintainers/${mia.id}`));
  expect(told((await portal.maintainer.read(`/audit?person=${mia.id}`)).items)).toEqual(mine);

  const { db } = portal.ctx;
  for (const change of [
    db.update(auditLog).set({ detail: {} }),
    db.delete(auditLog),
    db.execute("truncate audit_log"),
  ])
    await expectAppendOnly(change);
});

test("a board's history shows the acts that changed it, and nothing of a private entry or a person", async () => {
  const { mia, lab, runner, disqualify } = await scene();
  const open = await ok(lab.submit(agentArchive("open")));
  const embargoed = await ok(lab.submit(agentArchive("embargoed"), { private: "true" }));
  const smoke = await ok(lab.submit(agentArchive("open"), { smoke: "true" }));
  await runner.complete(0.5, 0.9, 0.5);
  await ok(lab.put(`/entries/${embargoed.entry.id}/embargo`, { until: "2026-10-02T00:00Z" }));
  await ok(lab.put(`/entries/${embargoed.entry.id}/training-cutoff`, { cutoff: "2025-01" }));
  await disqualify(open, "It read the answers.");
  await disqualify(embargoed, "Its seeds were picked.");
  await disqualify(smoke, "Only a smoke run.");
  await ok(
    mia.post(`/runs/${open.runs[0].id}/review/reinstatement`, { reason: "The task gave them to it." }),
  );
  await ok(lab.submit(agentArchive("open")));
  await runner.complete(0.4);
  await ok(
    mia.post(`/entries/${open.entry.id}/review/disqualification`, { reason: "It carries the answers." }),
  );
  await ok(lab.post(`/submissions/${(await ok(lab.submit(agentArchive("open")))).id}/cancel`));
  await ok(mia.post(`/submissions/${(await ok(lab.submit(agentArchive("open")))).id}/cancel`));
  await ok(mia.put("/labs/a/quota", { hours: 5 }));
  await ok(mia.patch("/benchmarks/bench/rules", { closesAt: "2026-10-05T00:00-03:00" }));
  await ok(mia.patch("/benchmarks/bench/tracks/small", { closed: true }));
  await ok(lab.post(`/entries/${open.entry.id}/withdraw`, { reason: "We found a bug." }));

  const { id, preview } = await ok(
    mia.post("/benchmarks/bench/corrections", { rules: { normalization: "gap", floor: 0 } }),
  );
  expect(await history("?topic=editions")).toHaveLength(1);
  await ok(mia.post(`/corrections/${id}/apply`, { note: "Ratios hid the baseline.", token: preview.token }));

  const shown = await history();
  expect(told(shown)).toEqual([
    "A maintainer corrected the board, as edition 2. Ratios hid the baseline.",
    "A member of the lab withdrew “open” of a. We found a bug.",
    "A maintainer closed the track “small” to new runs.",
    "A maintainer set the closing time to 2026-10-05 00:00 UTC−03:00 (2026-10-05 03:00 UTC).",
    "A maintainer cancelled 1 unfinished run by “open” of a.",
    "A maintainer disqualified 2 runs by “open” of a. It carries the answers.",
    "A maintainer reinstated run 1 on only by “open” of a. The task gave them to it.",
    "A maintainer disqualified run 1 on only by “open” of a. It read the answers.",
    "The portal pinned edition 1.",
  ]);
  expect(shown[0]).toMatchObject({
    path: "/benchmarks/bench/editions/2",
    edition: { rules: { after: { normalization: "gap" } } },
  });
  expect(JSON.stringify(shown)).not.toMatch(
    new RegExp(`@|embargo|${embargoed.entry.id}|${embargoed.runs[0].id}|${mia.id}`),
  );
  expect((await mia.read("/benchmarks/bench/changes")).items).toEqual(shown);
  expect(await history("?topic=rules&offset=1")).toEqual([shown[3]]);

  portal.pass(DAY_SEC);
  await liftEmbargoes(portal.ctx);
  expect(told(await history()).filter((line) => line.includes("embargoed"))).toEqual([
    "The portal published “embargoed” of a as its embargo ended.",
    "A maintainer disqualified run 1 on only by “embargoed” of a. Its seeds were picked.",
  ]);
});

test("acts from before the log named benchmarks are shown, and a new line alone renews the cached page", async () => {
  const { mia, lab, runner } = await scene();
  const { runs } = await ok(lab.submit());
  await runner.complete(0.5);
  const { db, clock } = portal.ctx;
  const write = (action, subject, detail) =>
    db.insert(auditLog).values({ userId: mia.id, action, subject, detail, createdAt: clock.now() });
  await write("run.disqualified", runs[0].id, { reason: "It fetched the paper's code." });
  await write("leaf.overridden", runs[0].id, { path: "1.2", grade: 1, reason: "A quote from the rubric." });
  await write("later.action", "not an id", {});
  expect(told(await history("?topic=entries"))).toEqual([
    "A maintainer overrode the judge on a rubric leaf of run 1 on only by “probe” of a.",
    "A maintainer disqualified run 1 on only by “probe” of a. It fetched the paper's code.",
  ]);
  expect(told((await mia.read("/audit?limit=1")).items)).toEqual([
    "mia@portal.test did later.action to not an id.",
  ]);

  const version = (await readVersions(db)).of("bench");
  await write("task.withheld", "a task", { benchmark: "bench", task: "only" });
  expect((await readVersions(db)).of("bench")).toBeGreaterThan(version);
});
