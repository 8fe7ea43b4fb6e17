import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { recompute } from "@/lib/boards/verify";
import { createApi } from "@/lib/client/api";
import { snapshots } from "@/lib/db";
import { readCsv, titleOf } from "@/lib/exports/testing/read";
import { identify, readSnapshot } from "@/lib/formats/snapshot";
import { FIRST_SNAPSHOT, firstSnapshot } from "@/lib/formats/testing/first-snapshot";
import { GET as embed } from "../../../app/embed/[slug]/route";
import { entry, table } from "../imports/testing/results";
import { RATES, spend } from "../rate-limit";
import { keepSnapshot } from "../snapshots/create";
import { packSnapshot } from "../snapshots/pack";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { addBenchmark, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";

const portal = usePortal();
const LAB = '=Lab, "X"';
const TASKS = [..."abcde"];
const BOARD = "/benchmarks/bench/leaderboard";
const SNAPSHOTS = "/benchmarks/bench/snapshots";
let owner;
let ids;

async function add(name, level, options = {}, who = owner) {
  const runs = Object.fromEntries(TASKS.map((task, t) => [task, [0, 1, 2].map((r) => level + (t + r) / 70)]));
  const report = await ok(
    who.post("/imports", { benchmark: "bench", results: table(entry(name, runs)), ...options }),
  );
  return report.entries[0].id;
}

const text = async (path) => String(await portal.visitor.read(path));
const framed = (query, slug = "bench") =>
  embed(new Request(`${portal.url}/embed/${slug}?${query}`), { params: Promise.resolve({ slug }) });

beforeEach(async () => {
  await addBenchmark(portal.ctx, {
    tasks: Object.fromEntries(TASKS.map((slug) => [slug, taskFiles({ instruction: slug })])),
    tracks: [TRACK, { ...TRACK, slug: "large", name: "Large" }],
  });
  owner = await portal.signIn("owner@x.test");
  await ok(owner.post("/labs", { name: LAB }));
  ids = {
    hidden: await add("hidden", 0.9, { private: true }),
    leader: await add("leader", 0.7, { track: "large" }),
    north: await add("scout north", 0.5, { track: "small" }),
    south: await add("scout süd", 0.3, { track: "small" }),
  };
});

test("field case 9: a filtered board exports the page's rows and numbers, and a lab's name stays text", async () => {
  const query = "?stat=mean&q=scout&sort=score&order=asc";
  const { entries } = await portal.visitor.read(BOARD + query);
  const { body, headers } = await portal.visitor.get(`${BOARD}.csv${query}`);
  const rows = readCsv(body);
  expect(rows.map(({ rank, entry, lab }) => [rank, entry, lab])).toEqual([
    ["3", "scout süd", `'${LAB}`],
    ["2", "scout north", `'${LAB}`],
  ]);
  for (const key of ["score", "low", "high", "mean"])
    expect(rows.map((row) => Number(row[key]))).toEqual(entries.map((row) => row[key]));
  expect(headers.get("content-type")).toBe("text/csv; charset=utf-8");
  expect(headers.get("content-disposition")).toBe('attachment; filename="bench-mean.csv"');
  for (const extension of ["tex", "svg"]) {
    expect(await text(`${BOARD}.${extension}${query}`)).toMatch(/scout s[^]*scout north/);
    expect(await text(`${BOARD}.${extension}${query}`)).not.toContain("leader");
  }
  expect(await text(`${BOARD}.tex${query}`)).toContain("A filter leaves out 1 entry;");
});

test("field case 10: the board, its exports and the embed work signed out, and from other sites", async () => {
  for (const path of [BOARD, `${BOARD}.csv`, `${BOARD}.tex`, `${BOARD}.svg`, "/benchmarks/bench/badge.svg"]) {
    const reply = await fetch(`${portal.url}/api/v1${path}`);
    const body = await reply.text();
    expect([reply.status, reply.headers.get("access-control-allow-origin")], path).toEqual([200, "*"]);
    expect(body).toContain("leader");
    expect(body).not.toContain("hidden");
    if (path.endsWith(".svg"))
      expect(reply.headers.get("content-security-policy")).toMatch(/default-src 'none'/);
  }
  const page = await (await framed("limit=2")).text();
  expect(page.match(/(?<=>)(leader|hidden|scout \S+)(?=<)/g)).toEqual(["leader", "scout north"]);

  const refusal = await portal.visitor.get(`${BOARD}.csv?stat=best`);
  expect(refusal).toMatchObject(refused(400, /stat/));
  expect(refusal.headers.get("access-control-allow-origin")).toBe("*");
  for (const path of ["/me", `/entries/${ids.hidden}`])
    expect((await owner.get(path)).headers.has("access-control-allow-origin")).toBe(false);
  const [badLimit, unknown] = [await framed("limit=0"), await framed("", "other")];
  expect([badLimit.status, unknown.status]).toEqual([400, 404]);
  expect(await unknown.text()).toContain("There is no benchmark &quot;other&quot;");
});

test("a badge is of the leader or of one entry, and a private entry is as unknown as any", async () => {
  const badge = async (query) => titleOf(await text(`/benchmarks/bench/badge.svg?${query}`));
  expect(await badge("order=asc")).toBe("Bench: leader · #1 of 3 · Best@3 0.757 (mean 0.743): self-reported");
  expect(await badge("q=scout")).toContain("scout north · #2 of 3");
  expect(await badge(`entry=${ids.south}&track=small`)).toContain("Bench, small: scout süd · #2 of 2");
  expect(await badge(`entry=${ids.south}&stat=best@4`)).toContain("unranked for Best@4");
  const people = {
    ...entry("people", Object.fromEntries(TASKS.map((task) => [task, [1, 1, 1]]))),
    people: { n: 3 },
  };
  await ok(owner.post("/imports", { benchmark: "bench", results: table(people) }));
  expect(await badge("")).toContain("leader · #2 of 4");
  const hidden = await owner.get(`/benchmarks/bench/badge.svg?entry=${ids.hidden}`);
  expect(hidden).toMatchObject(refused(404));
  expect(hidden.body).toEqual((await owner.get(`/benchmarks/bench/badge.svg?entry=${randomUUID()}`)).body);
});

describe("a snapshot", () => {
  const download = async (id) => {
    const reply = await createApi({ url: portal.url })("GET /snapshots/{id}/download", { params: { id } });
    return Buffer.from(await reply.arrayBuffer());
  };

  test("holds the public board and its raw results, verifies, and outlasts later results", async () => {
    const board = await portal.visitor.read(`${BOARD}?stat=iqm&track=small`);
    const made = await ok(owner.post(SNAPSHOTS, { stat: "iqm", track: "small" }));
    expect(made).toMatchObject({ url: `${portal.url}/snapshots/${made.id}`, stat: "iqm", entries: 2 });
    const bytes = await download(made.id);
    const document = readSnapshot(bytes, "it");
    expect(identify(document).id).toBe(made.id);
    expect(recompute(document)).toMatchObject({ problem: null, differences: [], unstated: [] });
    expect(String(bytes)).not.toMatch(/hidden|leader|x\.test/);

    portal.pass(60);
    await add("later", 0.8, { track: "small" });
    const next = await ok(owner.post(SNAPSHOTS, { stat: "iqm", track: "small" }));
    expect((await portal.visitor.read(SNAPSHOTS)).items).toEqual([{ ...next, entries: 3 }, made]);
    expect(await download(made.id)).toEqual(bytes);
    const shown = await portal.visitor.read(`/snapshots/${made.id}`);
    expect(shown.board).toEqual(board);
    expect(await text(`/snapshots/${made.id}/leaderboard.tex`)).toContain(`Snapshot ${made.id}, made on`);
    expect(shown.bibtex).toContain(`\\url{${made.url}}`);
    await expectAppendOnly(portal.ctx.db.delete(snapshots));
  });

  test("of the same board is the same one, whoever asks and whenever", async () => {
    const [first, twin] = await Promise.all([ok(owner.post(SNAPSHOTS, {})), ok(owner.post(SNAPSHOTS, {}))]);
    expect(twin).toEqual(first);
    expect(String(await download(first.id))).not.toContain("hidden");
    portal.pass(3600);
    // Of a lab with no row, as a row counts its lab's private entries.
    await add("also hidden", 0.1, { private: true }, await portal.lab("unseen"));
    const before = await portal.stored();
    expect(await ok(portal.maintainer.post(SNAPSHOTS, { stat: "best@3" }))).toEqual(first);
    expect(await portal.stored()).toEqual(before);
  });

  test("needs a sign-in and a view that exists, and is limited in rate", async () => {
    const before = await portal.stored();
    expect(await portal.visitor.post(SNAPSHOTS, {})).toMatchObject(refused(401));
    expect(await owner.post(SNAPSHOTS, { interval: "runs" })).toMatchObject(refused(400, /not offered/));
    expect(await owner.post(SNAPSHOTS, { q: "scout" })).toMatchObject(refused(400, /"q"/));
    for (let used = 1; used < RATES.snapshots.count; used++) await spend(portal.ctx, "snapshots", owner.id);
    expect(await owner.post(SNAPSHOTS, {})).toMatchObject(refused(429, /snapshots an hour/));
    expect(await portal.stored()).toEqual(before);
    expect(await portal.visitor.get(`/snapshots/${"0".repeat(32)}`)).toMatchObject(refused(404));
  });

  test("of format 1 still opens, in every form", async () => {
    await keepSnapshot(portal.ctx, { userId: owner.id }, packSnapshot(firstSnapshot()));
    const path = `/snapshots/${FIRST_SNAPSHOT.id}`;
    expect((await portal.visitor.read(path)).board).toEqual(firstSnapshot().board);
    for (const extension of ["csv", "tex", "svg"]) {
      const file = await text(`${path}/leaderboard.${extension}`);
      expect(file).toContain("mean only");
      expect(file).not.toMatch(/undefined|NaN/);
    }
  });
});
