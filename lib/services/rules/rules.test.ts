import { writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { describeAllowance } from "@/components/rules/track-text";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { filesOf } from "@/lib/formats/catalog/testing/sample";
import { loadCatalog } from "@/lib/server/catalog";
import { DAY_SEC, HOUR_SEC } from "../context";
import { entry as importedEntry, table } from "../imports/testing/results";
import { saveAndGrade } from "../queue/testing/scene";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { manifestText } from "../testing/push";
import { scriptedRunner } from "../testing/scripted-runner";

const portal = usePortal();
let lab, version;

const [RULES, TRACKS] = ["/benchmarks/bench/rules", "/benchmarks/bench/tracks"];
const LONGER = { ...TRACK, slug: "longer", name: "Longer", extends: "small", time_sec: 1200 };
const LIMITS = { timeSec: 600, cpus: 1, memoryMb: 512, diskMb: 64 };

const setRules = (rules) => ok(portal.maintainer.patch(RULES, rules));
const submit = (name, query) => lab.submit(agentArchive(name), query);

function importing(names, { path = "/imports", ...more } = {}) {
  const results = table(...names.map((name) => importedEntry(name, { only: [0.5] })));
  return lab.post(path, { benchmark: "bench", results, ...more });
}

async function extendable(name) {
  const runner = await scriptedRunner(portal);
  const submission = await ok(submit(name));
  await saveAndGrade(runner, await runner.begin(), 0.5);
  return submission;
}

beforeEach(async () => {
  portal.goTo("2026-10-01T00:00:00Z");
  const owner = await portal.lab("a");
  // A token, as a session would lapse while the clock is moved.
  lab = portal.withToken((await ok(owner.post("/labs/a/tokens", { name: "ci" }))).token);
  [version] = await addBenchmark(portal.ctx, {
    runs_per_task: 1,
    default_stat: "mean",
    tracks: [TRACK, LONGER],
  });
});

describe("opening and closing times", () => {
  test("field case 27: 02:59:59Z is accepted and 03:00:00Z is refused, with the zone shown", async () => {
    const first = await extendable("first");
    const closesAt = "2026-10-02T00:00:00-03:00";
    expect(await setRules({ closesAt: "2026-10-02T00:00-03:00" })).toMatchObject({ closesAt, state: "open" });
    const keyed = () => lab.submit(agentArchive("last"), {}, { "idempotency-key": "once" });

    portal.goTo("2026-10-02T02:59:59Z");
    const last = await ok(keyed());
    await ok(importing(["in time"]));

    portal.goTo("2026-10-02T03:00:00Z");
    const before = await portal.stored();
    const closed = refused(409, /closed at 2026-10-02 00:00 UTC−03:00 \(2026-10-02 03:00 UTC\)/);
    expect(await submit("late")).toMatchObject(closed);
    expect(await submit("late", { smoke: "true" })).toMatchObject(closed);
    expect(await portal.maintainer.submit(agentArchive("late"))).toMatchObject(closed);
    expect(
      await lab.send("POST", "/submissions/check?benchmark=bench", { body: agentArchive() }),
    ).toMatchObject(closed);
    expect(await lab.post(`/submissions/${first.id}/extend`)).toMatchObject(closed);
    expect(await importing(["late"])).toMatchObject(closed);
    expect(await importing(["late"], { path: "/imports/check" })).toMatchObject(closed);
    expect(await portal.stored()).toEqual(before);
    expect(await portal.visitor.read(RULES)).toMatchObject({ closesAt, state: "closed" });

    // A reply that was lost just before the deadline can still be had.
    expect((await ok(keyed())).id).toBe(last.id);
    await ok(importing(["in time"]));
    await setRules({ closesAt: null });
    await ok(submit("late"));
  });

  test("results are taken from the opening time itself, and times that cannot work are refused", async () => {
    expect((await setRules({ opensAt: "2026-10-03T09:00+09:00" })).state).toBe("upcoming");
    portal.goTo("2026-10-02T23:59:59Z");
    expect(await submit("early")).toMatchObject(refused(409, /until 2026-10-03 09:00 UTC\+09:00/));
    portal.pass(1);
    await ok(submit("early"));

    for (const [rules, message] of [
      [{ closesAt: "2026-10-03T00:00Z" }, /must be after the opening time/],
      [{ closesAt: "2026-11-01T00:00" }, /closesAt: needs its zone/],
      [{ periodDays: 7 }, /needs a number of submissions/],
      [{ entriesPerLab: 0 }, /entriesPerLab: must be at least 1/],
      [{ closes: "2026-11-01T00:00Z" }, /closes/],
    ])
      expect(await portal.maintainer.patch(RULES, rules)).toMatchObject(refused(400, message));
  });
});

describe("quotas", () => {
  test("submissions and imports count for their period; smoke runs and those cancelled in the queue do not", async () => {
    await setRules({ submissionsPerLab: 2, periodDays: 7 });
    await ok(submit("one"));
    portal.pass(DAY_SEC);
    await ok(lab.post(`/submissions/${(await ok(submit("dropped"))).id}/cancel`));
    await ok(importing(["two"]));
    await ok(submit("smoke", { smoke: "true" }));
    const full = refused(
      409,
      /2 submissions in any 7 days, and a has made 2. It can submit again at 2026-10-08 00:00 UTC/,
    );
    expect(await submit("three")).toMatchObject(full);
    expect(await importing(["three"])).toMatchObject(full);
    expect((await lab.read(RULES)).labs).toEqual([
      { lab: { slug: "a", name: "a" }, submissions: 2, entries: 2 },
    ]);
    expect((await portal.visitor.read(RULES)).labs).toEqual([]);
    await ok((await portal.lab("b")).submit());

    portal.goTo("2026-10-07T23:59:59Z");
    expect(await submit("three")).toMatchObject(full);
    portal.pass(1);
    await ok(submit("three"));
    await setRules({ periodDays: null });
    expect(await submit("four")).toMatchObject(refused(409, /2 submissions in all, and a has made 3/));
  });

  test("private and withdrawn entries count, and an entry can always be given more runs", async () => {
    const first = await extendable("first");
    await setRules({ entriesPerLab: 3 });
    await ok(submit("hidden", { private: "true" }));
    expect(await importing(["x", "y"])).toMatchObject(refused(409, /has 2, and this would add 2/));
    const { entries } = await ok(importing(["x"]));
    await ok(lab.post(`/entries/${entries[0].id}/withdraw`, {}));
    const full = refused(409, /allows a lab 3 entries.* has 3, and this would add 1/);
    expect(await submit("another")).toMatchObject(full);
    expect(await lab.post(`/submissions/${first.id}/extend`)).toMatchObject(full);
    await ok(submit("first"));
  });

  test("of arrivals at the same moment, only one takes the last place", async () => {
    await setRules({ submissionsPerLab: 1 });
    const replies = await Promise.all([
      submit("one"),
      importing(["two"]),
      submit("three"),
      importing(["four"]),
    ]);
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409, 409]);
  });
});

describe("tracks", () => {
  test("field case 24: 12 h on one GPU and 24 h on two are different tracks, and what is undisclosed is unknown", async () => {
    const onGpus = (hours, gpus) => ({ ...LIMITS, timeSec: hours * HOUR_SEC, gpus });
    for (const track of [
      { slug: "half", name: "Half a day", limits: onGpus(12, 1) },
      { slug: "whole", name: "A day", limits: onGpus(24, 2) },
      { slug: "paper", name: "A paper's", budget: { hours: 24 } },
    ])
      await ok(portal.maintainer.post(TRACKS, track));
    await ok(submit("same", { track: "half" }));
    await ok(submit("same", { track: "whole" }));
    await ok(importing(["partly told"], { track: "paper" }));
    await ok(importing(["untold"]));

    const budgets = async (query = "") =>
      (await portal.visitor.read(`/benchmarks/bench/leaderboard${query}`)).entries
        .map(({ entry, track, budget }) => [entry, track, budget])
        .sort();
    const half = ["same", "half", { hours: 12, usd: 0, hardware: "1 GPU" }];
    expect(await budgets()).toEqual([
      ["partly told", "paper", { hours: 24, usd: null, hardware: null }],
      half,
      ["same", "whole", { hours: 24, usd: 0, hardware: "2 GPUs" }],
      ["untold", null, { hours: null, usd: null, hardware: null }],
    ]);
    expect(await budgets("?track=half")).toEqual([half]);
    expect(describeAllowance((await lab.read(RULES)).tracks.at(-1))).toMatch(
      /24.h a run, cost unknown, hardware unknown/,
    );
    expect(await portal.maintainer.patch(`${TRACKS}/half`, { limits: onGpus(24, 2) })).toMatchObject(
      refused(409, /its limits cannot change/),
    );
  });

  test("a track is edited while unused, and once used can only be renamed or closed", async () => {
    const { maintainer } = portal;
    await ok(maintainer.post(TRACKS, { slug: "next", name: "Next", limits: LIMITS }));
    await ok(maintainer.patch(`${TRACKS}/next`, { limits: { ...LIMITS, cpus: 2 } }));
    const before = await portal.stored();
    for (const [request, status, message] of [
      [maintainer.post(TRACKS, { slug: "next", name: "Again", limits: LIMITS }), 409, /already has a track/],
      [maintainer.post(TRACKS, { slug: "x", name: "X" }), 400, /either limits.* or a budget/],
      [
        maintainer.post(TRACKS, { slug: "x", name: "X", limits: { ...LIMITS, extends: "small" } }),
        400,
        /more than 600/,
      ],
      [
        maintainer.post(TRACKS, { slug: "x", name: "X", limits: { ...LIMITS, network: "allow-list" } }),
        400,
        /hosts/,
      ],
      [
        maintainer.patch(`${TRACKS}/small`, { limits: { ...LIMITS, timeSec: 5000 } }),
        400,
        /"longer" extends "small"/,
      ],
      [maintainer.patch(`${TRACKS}/small`, { budget: {} }), 400, /follows from its limits/],
      [maintainer.patch(`${TRACKS}/none`, { closed: true }), 404, /no track "none"/],
      [maintainer.delete(`${TRACKS}/small`), 409, /"longer" extends it/],
    ])
      expect(await request).toMatchObject(refused(status, message));
    expect(await portal.stored()).toEqual(before);

    await ok(maintainer.delete(`${TRACKS}/longer`));
    await ok(submit("old"));
    expect(await maintainer.delete(`${TRACKS}/small`)).toMatchObject(refused(409, /Close it instead/));
    await ok(
      maintainer.patch(`${TRACKS}/small`, { name: "Old", limits: { ...LIMITS, hint: false }, closed: true }),
    );
    const closed = refused(409, /"small" of Bench is closed. Choose from: next\./);
    expect(await submit("old", { track: "small" })).toMatchObject(closed);
    expect(await importing(["old"], { track: "small" })).toMatchObject(closed);
    expect((await ok(submit("new"))).track).toMatchObject({ slug: "next", limits: { cpus: 2 } });
    expect((await lab.read("/benchmarks/bench/leaderboard?track=small")).entries).toHaveLength(1);
    await ok(maintainer.patch(`${TRACKS}/small`, { closed: false }));
    await ok(submit("old", { track: "small" }));
  });
});

test("benchmark.toml sets the rules, and pushing it again undoes no later edit", async () => {
  async function push(submissions) {
    const manifest = manifestText({ tracks: [TRACK, LONGER], submissions });
    return portal.maintainer.post("/benchmarks/bench/push", {
      manifest,
      tasks: [{ slug: "only", hash: version }],
    });
  }
  const closedTracks = async () =>
    (await lab.read(RULES)).tracks.filter(({ closed }) => closed).map(({ slug }) => slug);
  const filed = {
    closes_at: "2026-10-02T00:00-03:00",
    per_lab: 5,
    period_days: 7,
    closed_tracks: ["longer"],
  };
  await ok(push({}));
  expect((await ok(push(filed))).changed).toBe(true);
  expect(await lab.read(RULES)).toMatchObject({
    closesAt: "2026-10-02T00:00:00-03:00",
    submissionsPerLab: 5,
  });
  expect(await closedTracks()).toEqual(["longer"]);

  await setRules({ closesAt: "2026-10-09T00:00Z" });
  await ok(portal.maintainer.patch(`${TRACKS}/small`, { closed: true }));
  expect((await ok(push(filed))).changed).toBe(false);
  await ok(push({ ...filed, per_lab: 6, closed_tracks: [] }));
  expect(await lab.read(RULES)).toMatchObject({ closesAt: "2026-10-09T00:00:00Z", submissionsPerLab: 6 });
  expect(await closedTracks()).toEqual(["small"]);
  await setRules({ submissionsPerLab: null });
  await ok(push({ ...filed, per_lab: 6, period_days: 14 }));
  expect(await lab.read(RULES)).toMatchObject({ submissionsPerLab: null, periodDays: null });
  await ok(push({}));
  expect(await lab.read(RULES)).toMatchObject({ closesAt: null, submissionsPerLab: null, periodDays: null });
  expect(await push({ closed_tracks: ["large"] })).toMatchObject(refused(400, /closed_tracks names "large"/));
});

test("the catalog's benchmark.toml sets them too, and loading it again undoes no edit", async () => {
  const root = folderOf({ sample: null });
  async function load(submissions) {
    const files = filesOf(({ benchmark }) => Object.assign(benchmark, { submissions }));
    for (const [name, text] of Object.entries(files)) writeFileSync(path.join(root, "sample", name), text);
    await loadCatalog(portal.ctx, root);
    return lab.read("/benchmarks/sample/rules");
  }
  expect(await load({ entries_per_lab: 2 })).toMatchObject({ entriesPerLab: 2 });
  await ok(portal.maintainer.patch("/benchmarks/sample/rules", { entriesPerLab: 4 }));
  await ok(portal.maintainer.post("/benchmarks/sample/tracks", { slug: "own", name: "Own", budget: {} }));
  const rules = await load({ entries_per_lab: 2, per_lab: 9 });
  expect(rules).toMatchObject({ entriesPerLab: 4, submissionsPerLab: 9 });
  expect(rules.tracks.map(({ slug }) => slug)).toContain("own");
});
