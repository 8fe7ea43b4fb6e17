import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { filesAt } from "@/cli/results/input-files";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { copyPublished } from "@/lib/formats/catalog/testing/published";
import { readResults } from "@/lib/formats/results";
import { read } from "@/lib/formats/results/testing/files";
import { runFolder } from "@/lib/formats/results/testing/folders";
import { loadCatalog } from "@/lib/server/catalog";
import { ok } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { entry, reference, table } from "./testing/results";

const SHARED = path.join(import.meta.dirname, "../../../../shared");
const vectors = JSON.parse(readFileSync(path.join(SHARED, "vectors/scoring.json"), "utf8"));
const portal = usePortal();

const upstream = async (name) =>
  (await readResults(await filesAt(path.join(SHARED, "upstream", name)))).results;
const near = (value) => (value === null ? null : expect.closeTo(value, 5));

let made = 0;
async function boardFrom(results, create = {}, query = "") {
  const benchmark = `made-${++made}`;
  await ok(portal.maintainer.post("/imports", { benchmark, results, create }));
  const again = await ok(portal.maintainer.post("/imports", { benchmark, results, create }));
  expect(again.runs.added).toBe(0);
  return portal.visitor.read(`/benchmarks/${benchmark}/leaderboard${query}`);
}

test("the vectors of normalization, Best@k and IQM are met through the API", async () => {
  const scoreOf = async (tasks, create, stat) =>
    (await boardFrom(table(entry("A", tasks)), create, `?stat=${stat}`)).entries[0].score;

  for (const {
    raw,
    how,
    reference: value,
    baseline = null,
    direction = "higher",
    expected,
  } of vectors.normalize) {
    const references = [reference("t", value, { baseline, direction })];
    const create = { normalization: how, references, floor: how === "gap" ? -10 : undefined };
    expect(await scoreOf({ t: [raw] }, create, "mean")).toEqual(near(expected));
  }
  for (const { scores, k, expected } of vectors.bestAtK)
    expect(await scoreOf({ t: scores }, {}, `best@${k}`)).toEqual(near(expected));
  for (const { tasks, expected } of vectors.iqm)
    expect(await scoreOf({ ...tasks }, {}, "iqm")).toEqual(near(expected));
  expect(made).toBe(12);
});

test("METR's runs give its means, with people as an entry and a line", async () => {
  const { entries, baselines, stat } = await boardFrom(await upstream("metr/re-bench-runs.jsonl"));
  const people = entries.filter(({ people }) => people);
  expect(stat).toBe("mean");
  expect(people).toMatchObject([{ score: expect.closeTo(0.7034, 4), runs: 93 }]);
  expect(baselines).toMatchObject([{ id: people[0].id, human: true, score: people[0].score }]);
  expect(entries.find(({ entry }) => entry === "o1 (2 h)").score).toBeCloseTo(0.3304, 4);
  expect(entries.filter(({ rank }) => rank === null)).toHaveLength(2);
  expect(entries.reduce((sum, { runs }) => sum + runs, 0)).toBe(1812);
});

test.each(["inspect/security-guide.json", "inspect/popularity-scored.eval"])(
  "%s gives the figure in its header",
  async (name) => {
    const [row] = (await boardFrom(await upstream(name))).entries;
    expect(row.claims).toMatchObject([{ stat: "mean", claimed: near(row.score), differs: false }]);
  },
);

test("the AARRI oracle job fits tasks that are named as AARRI's are", async () => {
  const results = await upstream("harbor/aarri-oracle-job");
  const slugs = results.entries[0].runs.map(({ task }) => task.split("/").at(-1));
  const tasks = Object.fromEntries(slugs.map((slug) => [slug, taskFiles()]));
  await addBenchmark(portal.ctx, { tasks, normalization: "none", default_stat: "mean" });
  const { entries } = await ok(portal.maintainer.post("/imports", { benchmark: "bench", results }));
  expect(entries).toMatchObject([{ tasksCovered: slugs.length, row: { score: 1 } }]);
});

test("Harbor jobs give their trials' rewards, and none of their keys or paths is stored", async () => {
  const secrets = new Set();
  for (const job of ["terminus2-simple-daytona", "2026-02-09__12-10-48"]) {
    const files = await filesAt(path.join(SHARED, "upstream/harbor/jobs", job));
    const texts = await Promise.all(files.map(async (file) => String(await file.read())));
    const trials = texts.map((text) => JSON.parse(text)).filter((json) => json.trial_name && json.task_name);
    const rewards = trials.map((trial) => trial.verifier_result?.rewards?.reward ?? 0);
    for (const [found] of texts.join().matchAll(/\/(?:home|Users)\/[^/"]+|\bsk-[\w-]{16,}/g))
      secrets.add(found);

    const [row] = (await boardFrom((await readResults(files)).results)).entries;
    expect(row.runs).toBe(trials.length);
    expect(row.score).toBeCloseTo(rewards.reduce((a, b) => a + b) / rewards.length);
  }
  const stored = JSON.stringify(await portal.stored());
  expect(secrets.size).toBeGreaterThan(0);
  expect([...secrets].filter((secret) => stored.includes(secret))).toEqual([]);
});

test("the 351 reviews import to the catalog's figures, and real graders' outputs fit its tasks", async () => {
  const catalog = folderOf({});
  copyPublished(catalog);
  await loadCatalog(portal.ctx, catalog);
  const results = await upstream("researcharena/papers");
  const papers = results.entries.flatMap(({ runs }) => runs.map(({ paper }) => paper));
  expect(papers.flatMap(({ reviews }) => reviews)).toHaveLength(351);
  expect(JSON.stringify(results)).not.toMatch(/@[a-z.]+\.edu/);
  await ok(portal.maintainer.post("/imports", { benchmark: "researcharena", results }));

  const { entries } = await portal.visitor.read("/benchmarks/researcharena/leaderboard");
  const computed = (name) => {
    const { score, measures } = entries.find(({ entry }) => entry === name);
    const ours = measures.filter(({ computed }) => computed);
    return { score, ...Object.fromEntries(ours.map(({ measure, score }) => [measure, score])) };
  };
  for (const [name, published, score] of [
    ["claude", "Claude Code (Opus 4.6)", "4.598"],
    ["codex", "Codex (GPT-5.4)", "4.547"],
    ["kimi", "Kimi Code (K2.5)", "3.385"],
  ]) {
    expect(computed(name).score.toFixed(3)).toBe(score);
    const expected = Object.entries(computed(published)).map(([key, value]) => [
      key,
      expect.closeTo(value, 4),
    ]);
    expect(expected).toHaveLength(14);
    expect(computed(name)).toEqual(Object.fromEntries(expected));
  }

  const folders = Object.entries({
    ...{ cl: "continual-learning", cmr: "cross-modal-retrieval", irb: "improving-replay-buffers" },
    ...{ mdt: "materials-tokenization", tim: "time-series-explanation" },
  }).map(([id, task]) => {
    const output = readFileSync(path.join(SHARED, `upstream/researchgym/${id}.grader-output.json`));
    return runFolder(id, { "grading_summary.json": output }, { task_dir: `tasks/test/${task}` });
  });
  const { format, entries: runs } = await read(Object.assign({}, ...folders));
  const report = await ok(
    portal.maintainer.post("/imports", { benchmark: "researchgym", results: { format, entries: runs } }),
  );
  // The materials grader was given nothing to grade.
  expect(report).toMatchObject({ runs: { added: 5, failed: 1 }, entries: [{ tasksCovered: 5 }] });
});
