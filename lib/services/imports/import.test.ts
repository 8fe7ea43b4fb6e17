import { beforeEach, describe, expect, test } from "vitest";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { benchmarks } from "@/lib/db";
import { RATES, spend } from "../rate-limit";
import { ok, refused } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { entry, reference, run, table } from "./testing/results";

const portal = usePortal();
const THREE = { only: [0.2, 0.4, 0.6] };

const send = (who, entries, options = {}, path = "/imports") =>
  who.post(path, { benchmark: "bench", results: table(...[entries].flat()), ...options });
const create = (entries, settings = {}, options = {}) =>
  send(portal.maintainer, entries, { create: settings, ...options });
const board = (query = "") => portal.visitor.read(`/benchmarks/bench/leaderboard${query}`);

async function expectRefusal(attempt, status, detail) {
  const before = await portal.stored();
  expect(await attempt()).toMatchObject(refused(status, detail));
  expect(await portal.stored()).toEqual(before);
}

describe("into a benchmark that exists", () => {
  let lab;
  beforeEach(async () => {
    await addBenchmark(portal.ctx);
    lab = await portal.lab("north");
  });

  test("the preview stores nothing, and says what the import then does", async () => {
    const given = entry("Scout", { only: [0.2, null, 0.6] }, { model: "m1" });
    const options = { source: "https://example.org/paper", track: "small" };
    const before = await portal.stored();
    const preview = await ok(send(lab, given, options, "/imports/check"));
    expect(await portal.stored()).toEqual(before);
    expect(preview).toMatchObject({
      id: null,
      runs: { added: 3, existing: 0, failed: 1 },
      entries: [{ id: null, isNew: true, tasksCovered: 1, row: { score: 0.6, unranked: null } }],
    });

    const done = await ok(send(lab, given, options));
    const [{ id }] = done.entries;
    expect(done).toEqual({ ...preview, id: done.id, entries: [{ ...preview.entries[0], id }] });
    expect((await board()).entries).toMatchObject([
      {
        ...preview.entries[0].row,
        ...{ id, entry: "Scout", model: "m1", provenance: "self-reported", track: "small" },
        lab: { slug: "north" },
        source: { url: options.source, label: "example.org/paper" },
      },
    ]);
    expect((await lab.read("/imports")).items).toMatchObject([{ id: done.id, runs: 3 }]);
    expect((await portal.maintainer.read("/imports")).items).toEqual([]);
    expect(JSON.stringify((await portal.stored()).audit_log)).toContain(done.id);
  });

  test("field case 8: an upload claims 0.9 and its runs give 0.4, so the difference is shown", async () => {
    const given = entry("Bold", THREE, { claims: [{ stat: "mean", score: 0.9, precision: 0.1 }] });
    const shown = { claimed: 0.9, computed: expect.closeTo(0.4), difference: expect.closeTo(-0.5) };
    const { entries, notices } = await ok(send(lab, given));
    expect(entries[0].row.claims).toMatchObject([{ ...shown, differs: true }]);
    expect(notices.join()).toMatch(/claims 0\.900 .* give 0\.400.*−0\.500/);
    expect((await board("?stat=mean")).entries).toMatchObject([{ score: shown.computed, claims: [shown] }]);

    await ok(send(lab, entry("Bold", [run("only", 4, 2.4)])));
    expect((await board("?stat=mean")).entries).toMatchObject([
      { score: expect.closeTo(0.9), claims: [shown] },
    ]);
  });

  test("a repeat adds nothing, a longer file adds the rest, and a changed run is refused", async () => {
    const first = entry("Scout", [run("only", 1, -0, { costUsd: 0.1 + 0.2, hours: 1 / 3 })]);
    await ok(send(lab, first));
    const before = await portal.stored();
    expect(await ok(send(lab, first))).toMatchObject({
      id: null,
      runs: { added: 0, existing: 1 },
      notices: expect.arrayContaining([expect.stringMatching(/nothing is added/)]),
    });
    expect(await portal.stored()).toEqual(before);

    const longer = await ok(send(lab, entry("Scout", [...first.runs, run("only", 2, 0.5)])));
    expect(longer.entries).toMatchObject([
      { isNew: false, runs: { added: 1, existing: 1 }, row: { runs: 2 } },
    ]);
    expect(longer.notices.join()).toMatch(/"Scout" is unranked\. Best@3 needs 3 runs/);

    const changed = [entry("Other", THREE), entry("Scout", [run("only", 3, 1), run("only", 2, 0.9)])];
    await expectRefusal(() => send(lab, changed), 409, /Run "2" of "Scout" on "only".*was 0\.5.*is 0\.9/);
  });

  test("the same import, sent several times at once, is stored once", async () => {
    const replies = await Promise.all([1, 2, 3].map(() => ok(send(lab, entry("Scout", THREE)))));
    expect(replies.map(({ runs }) => runs.added).sort()).toEqual([0, 0, 3]);
    expect((await board()).entries).toMatchObject([{ runs: 3 }]);
  });

  test("another lab, model or track is another entry, and no track claims no budget", async () => {
    const given = entry("Scout", THREE);
    await ok(send(lab, [given, { ...given, model: "m2" }]));
    const again = await ok(send(lab, given, { track: "small" }));
    expect(again.notices.join()).toMatch(/already has "Scout" here with another track or model/);
    expect((await ok(send(await portal.lab("south"), given))).notices.join()).not.toMatch(/already has/);
    const { entries } = await board();
    expect(entries.map(({ runs }) => runs)).toEqual([3, 3, 3, 3]);
    expect(entries.filter(({ budget }) => budget.hours !== null)).toMatchObject([{ track: "small" }]);
    await expectRefusal(() => send(lab, given, { lab: "south" }), 403, /south/);
  });

  test("runs that took longer than their track allows are pointed out", async () => {
    const lasting = (name, minutes) => entry(name, [run("only", 1, 1, { hours: minutes / 60 })]);
    const { notices } = await ok(
      send(lab, [lasting("Slow", 20), lasting("Prompt", 10.1)], { track: "small" }),
    );
    expect(notices).toContain('Some runs of "Slow" took more time or money than the track Small allows.');
  });

  test("runs under different budgets are not pooled", async () => {
    const under = (hours, name) =>
      entry("Scout", [run("only", name, 1)], { budget: { hours, usd: null, hardware: null } });
    await ok(send(lab, under(2, "a")));
    await expectRefusal(() => send(lab, under(8, "b")), 409, /another budget/);
  });

  test("a private entry stays off the board until it is published, and then takes no private runs", async () => {
    const [{ id }] = (await ok(send(lab, entry("Scout", THREE), { private: true }))).entries;
    expect((await ok(send(lab, entry("Scout", [run("only", 4, 1)])))).notices.join()).toMatch(
      /Still private/,
    );
    const until = `${new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10)}T00:00Z`;
    await ok(lab.put(`/entries/${id}/embargo`, { until }));
    expect((await ok(send(lab, entry("Scout", THREE), { private: true }))).notices.join()).toMatch(
      /Under embargo/,
    );
    expect((await board()).entries).toEqual([]);
    expect(await portal.visitor.get(`/entries/${id}`)).toMatchObject(refused(404));

    await ok(lab.post(`/entries/${id}/publish`));
    expect((await board()).entries).toMatchObject([{ id, runs: 4 }]);
    const more = entry("Scout", [run("only", 5, 1)]);
    await expectRefusal(() => send(lab, more, { private: true }), 409, /already public/);
  });

  test("people become a line only when a maintainer imports them", async () => {
    const people = entry("People", THREE, { people: { n: 3 } });
    const lines = async () => (await board()).baselines.filter(({ human }) => human);
    await ok(send(lab, people));
    expect((await board()).entries).toMatchObject([{ people: { n: 3 } }]);
    expect(await lines()).toEqual([]);

    await ok(send(portal.maintainer, people));
    expect(await lines()).toMatchObject([{ kind: "timed-attempts", label: "People", score: 0.6, n: 3 }]);

    const [{ slug }] = (await portal.maintainer.read("/me")).labs;
    const member = await portal.join(portal.maintainer, slug, "member@portal.test");
    const more = { ...people, runs: [run("only", 4, 0)] };
    await expectRefusal(() => send(member, more), 403, /only a maintainer/);
  });

  test("a date is kept, unless it is in the future", async () => {
    const dated = (date) => entry(date, THREE, { date });
    const { notices } = await ok(send(lab, [dated("2020-02-29"), dated("9999-01-01")]));
    expect(notices.join()).toMatch(/future was left out for "9999-01-01"/);
    const today = portal.ctx.clock.now().toISOString().slice(0, 10);
    expect((await board()).entries.map(({ date }) => date)).toEqual(["2020-02-29", today]);
  });

  test("keys and home paths in names are not stored", async () => {
    const key = `sk-ant-api03-${"Zq8x".repeat(12)}`;
    await ok(send(lab, entry(`Scout ${key}`, THREE, { model: "/home/hana/models/m1" })));
    expect(JSON.stringify(await portal.stored())).not.toMatch(/Zq8x|hana/);
  });

  test("bad input is refused with its cause, and stores nothing", async () => {
    const good = entry("Good", THREE);
    const claiming = (claim) =>
      entry("A", THREE, { claims: [{ stat: "mean", score: 1, precision: 0, ...claim }] });
    const before = await portal.stored();
    for (const [given, options, status, cause] of [
      [entry("A", { onyl: [1] }), {}, 400, /no task "onyl".*nearest to "onyl" is "only"/],
      [entry("A", [run("__proto__", 1, 1)]), {}, 400, /no task "__proto__"\. It has "only"/],
      [entry("A", { only: [{ "constructor/": 1 }] }), {}, 400, /no sub-task "constructor"/],
      [entry("A", { only: [{ "main/valeu": 1 }] }), {}, 400, /no metric "valeu".*nearest is "value"/],
      [entry("A", { only: [{ "main/value": 1, "/": 2 }] }), {}, 400, /two values/],
      [entry("A", [run("only", 1, 1), run("Only", 1, 1)]), {}, 400, /given twice/],
      [entry("A", [run("a/only", 1, 1), run("b/only", 2, 1)]), {}, 400, /all count as the task "only"/],
      [good, {}, 400, /Two entries are named "Good"/],
      [entry("A\0", THREE), {}, 400, /entries\.1\.name.*control characters/],
      [entry("A", { only: [1e308] }), {}, 400, /at most 1e\+15/],
      [entry("A", [run("only", 1, 1, { costUsd: 1e308 })]), {}, 400, /cost/],
      [entry("A", { only: [85] }), {}, 400, /divide them by 100: 85% is 0\.85/],
      [claiming({ score: -1e308 }), {}, 400, /no runs can give/],
      [claiming({ stat: "\0" }), {}, 400, /Use mean/],
      [[], { privat: true }, 400, /privat/],
      [[], { track: "huge" }, 400, /Choose from: small/],
      [[], { source: "javascript:alert(1)" }, 400, /http/],
      [[], { source: "https://me:pw@example.org" }, 400, /password/],
      [[], { source: `https://example.org/?api_key=${"Zq8x".repeat(6)}` }, 400, /seems to hold a key/],
      [[], { benchmark: "nope" }, 404, /Choose from: bench\.$/],
      [[], { benchmark: "nope", create: {} }, 403, /maintainer/],
    ]) {
      expect(await send(lab, [good, given].flat(), options)).toMatchObject(refused(status, cause));
    }
    expect(await send(portal.maintainer, good, { benchmark: "nope" })).toMatchObject(
      refused(404, /--create/),
    );
    expect(await portal.stored()).toEqual(before);
  });

  test("too much is refused before it is validated, and too often is refused", async () => {
    const runs = new Array(IMPORT_LIMITS.runs + 1).fill(0);
    expect(await send(lab, { runs })).toMatchObject(refused(400, /^results: .*100,000 runs.*in parts\.$/));
    for (let i = 0; i < RATES.imports.count; i++) await spend(portal.ctx, "imports", lab.id);
    expect(await send(lab, entry("A", THREE))).toMatchObject(refused(429, /imports an hour/));
  });
});

test("values find their sub-task and metric by loose names, and totals are not taken", async () => {
  const metric = (slug, more) => ({ slug, baseline: 0.5, reference: 1, ...more });
  const metrics = [
    metric("top-1", { title: "Top-1 accuracy", scored: false }),
    metric("recall", { scored: false }),
    metric("average", { mean_of: ["top-1", "recall"] }),
  ];
  const subtasks = [
    { slug: "cifar", title: "CIFAR 100", primary: true, metrics },
    { slug: "extra", metrics: [metric("recall")] },
  ];
  const tasks = { "image-search": taskFiles({ assay: { title: "Finding images", subtasks } }) };
  await addBenchmark(portal.ctx, { tasks, default_stat: "mean" });
  const attempt = (values, task = "acme/Image_Search") =>
    send(portal.maintainer, entry("A", { [task]: [values] }));

  expect(await attempt(0.5)).toMatchObject(
    refused(400, /bare score.*"subtask" column \("cifar"\).*"metric" column \("top-1" and "recall"\)/),
  );
  expect(await attempt({ "/recall": 1 })).toMatchObject(
    refused(400, /"cifar" and "extra".*"subtask" column/),
  );
  expect(await attempt({ "cifar/average": 1 })).toMatchObject(refused(400, /only a total/));

  const values = { "/TOP 1 Accuracy": 0.2, "cifar100/Recall": 0.4, "cifar/average": 0.99, "extra/": 0.1 };
  const { entries, notices } = await ok(attempt(values));
  expect(entries[0].row.score).toBeCloseTo(0.3);
  expect(notices.join()).toMatch(/"average" were not taken/);
  expect((await board()).entries).toMatchObject([{ completion: 1 }]);
  expect((await ok(attempt(values, "finding images"))).runs).toMatchObject({ added: 0, existing: 1 });
});

test("percentages are refused on a board of fractions", async () => {
  await ok(create(entry("A", { t: [0.2] })));
  await portal.ctx.db.update(benchmarks).set({ about: { ...NOTHING_PUBLISHED, unit: "percent" } });
  const attempt = () => send(portal.maintainer, entry("B", { t: [24.4] }));
  await expectRefusal(attempt, 400, /from 0 to 1.*24\.4% is 0\.244/);
  const claiming = entry("B", { t: [0.244] }, { claims: [{ stat: "mean", score: 24.4, precision: 0.1 }] });
  await expectRefusal(() => send(portal.maintainer, claiming), 400, /claims 24\.4\..*divide them by 100/);
});

describe("creating a benchmark", () => {
  test("any names become tasks of their own, and creating again adds nothing", async () => {
    const long = "x".repeat(150);
    const names = [
      "a b",
      "A B",
      "a-b",
      "__proto__",
      "constructor",
      "検索",
      "C++",
      "C#",
      `${long}1`,
      `${long}2`,
    ];
    const runs = names.map((name, i) => run(name, 1, { "__proto__/constructor": i }));
    const given = entry("__proto__", runs);
    const preview = await ok(send(portal.maintainer, given, { create: {} }, "/imports/check"));
    expect(preview.benchmark).toMatchObject({ isNew: true, tasks: names.length, floor: 0 });
    expect(await portal.visitor.get("/benchmarks/bench")).toMatchObject(refused(404));

    const replies = await Promise.all([1, 2].map(() => ok(create(given, { name: "Odd names" }))));
    expect(replies.map(({ runs }) => runs.added).sort()).toEqual([0, names.length]);
    const { tasks, entries, stat, benchmark } = await board();
    expect({ stat, name: benchmark.name }).toEqual({ stat: "mean", name: "Odd names" });
    const titles = entries[0].tasks.map(({ score }, i) => [score, tasks[i].title]).sort(([a], [b]) => a - b);
    expect(titles.map(([, title]) => title)).toEqual(
      names.map((name) => (name.length > 120 ? `${name.slice(0, 119)}…` : name)),
    );

    await expectRefusal(() => create(given, { floor: -1 }), 409, /floor is 0, not -1/);
    await expectRefusal(() => send(portal.maintainer, entry("B", { ab: [1] })), 400, /no task "ab"/);
  });

  test("a reference table sets the scale", async () => {
    const given = entry("A", { loss: [0.3, 0.2, 0.25] });
    const references = (value) => [reference("loss", value, { direction: "lower" })];
    await ok(create(given, { references: references(0.25) }, { track: "day" }));
    expect(await board()).toMatchObject({ stat: "best@3", entries: [{ score: 1.25, track: "day" }] });
    expect((await ok(create(given, { references: references(0.25) }, { track: "day" }))).id).toBeNull();
    await expectRefusal(() => create(given, { references: references(0.5) }), 409, /reference of "loss"/);
  });

  test("failing never beats a poor result", async () => {
    const gap = { normalization: "gap", references: [reference("t", 2, { baseline: 1 })] };
    await expectRefusal(() => create(entry("A", { t: [1.5] }), gap), 400, /--floor/);
    await expectRefusal(() => create(entry("A", { t: [-1.5, null] })), 400, /--floor.*-2 is at or below/);

    expect((await ok(create(entry("Poor", { t: [-1.5] })))).benchmark.floor).toBe(-2);
    await ok(send(portal.maintainer, entry("Failed", { t: [null] })));
    expect((await board()).entries.map(({ entry, score }) => [entry, score])).toEqual([
      ["Poor", -1.5],
      ["Failed", -2],
    ]);
  });

  test("a refused import leaves no benchmark", async () => {
    const given = entry("A", { t: [1], u: [1] });
    await expectRefusal(() => create(given, { normalization: "ratio" }), 400, /--reference/);
    await expectRefusal(() => create(given, { references: [reference("t", 1)] }), 400, /no row for.*"u"/);
    await expectRefusal(() => create([given, entry("B", { t: [1e300] })]), 400, /at most/);
    const references = ["t", "u"].map((task) => reference(task, 1, { baseline: 1e308 }));
    await expectRefusal(() => create(given, { references }), 400, /baseline .* "t"/);
  });

  test("more runs than one statement takes all arrive", async () => {
    const scores = Array.from({ length: 250 }, (_, i) => i);
    await ok(create([0, 1, 2].map((i) => entry(`Agent ${i}`, { t: scores, u: scores }))));
    const again = await ok(create(entry("Agent 2", { t: scores, u: scores })));
    expect(again.runs).toMatchObject({ added: 0, existing: 500 });
    expect((await board("?stat=mean")).entries).toMatchObject(new Array(3).fill({ runs: 500, score: 124.5 }));
  });
});
