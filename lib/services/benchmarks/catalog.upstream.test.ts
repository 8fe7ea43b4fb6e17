import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { readCsv } from "@/lib/exports/testing/read";
import { copyPublished } from "@/lib/formats/catalog/testing/published";
import { loadCatalog } from "@/lib/server/catalog";
import { ownPath } from "@/lib/server/root";
import { mean } from "@/lib/scoring";
import { usePortal } from "../testing/portal";

const portal = usePortal();
const root = mkdtempSync(path.join(tmpdir(), "assay-catalog-"));
copyPublished(root);
beforeEach(() => loadCatalog(portal.ctx, root));
afterAll(() => rmSync(root, { recursive: true }));

const text = (name) => readFileSync(ownPath("../shared", name), "utf8");
const json = (name) => JSON.parse(text(name));
const csv = (name) => readCsv(text(name));

const read = (address) => portal.visitor.read(address);
async function rowsOf(slug, query = "") {
  const { entries } = await read(`/benchmarks/${slug}/leaderboard?${query}`);
  return Object.fromEntries(entries.map((row) => [row.entry, row]));
}
const measureOf = (row, key) => row.measures.find(({ measure }) => measure === key);
const slugOf = (name) =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/-$/, "");
const within = (value, slack) =>
  expect.toSatisfy((got) => got !== null && Math.abs(got - value) <= slack, `${value} ± ${slack}`);
const exact = (value) => (value === null ? null : within(value, 1e-6));
const share = (percent) => exact(percent === null ? null : percent / 100);

/** Sampled intervals agree to 5% of their width, or to `coarse`. */
function sampled(ends, coarse) {
  if (ends === null) return { low: null, high: null };
  const slack = Math.max(0.05 * (ends[1] - ends[0]), coarse);
  return { low: within(ends[0], slack), high: within(ends[1], slack) };
}

test("the API meets every vector of the published boards", async () => {
  const vectors = json("vectors/scoring.json");
  for (const [name, { tasks, score, ...intervals }] of Object.entries(vectors.researchgym)) {
    for (const [interval, [low, high]] of Object.entries(intervals)) {
      const rows = await rowsOf(
        "researchgym",
        `stat=${/Best/.test(name) ? "best@3" : "mean"}&interval=${interval}`,
      );
      expect(rows[name.replace(/ (Best@3|mean)$/, "")], name).toMatchObject({
        ...{ score: exact(score), low: exact(low), high: exact(high) },
        tasks: tasks.map((score) => ({ score: exact(score) })),
      });
    }
  }

  for (const [key, slug, coarse, pick] of [
    ["paperbench", "paperbench", 0, (row) => row],
    ["researcharenaPeerReview", "researcharena", 0.06, (row) => row],
    ["researcharenaManuscriptOnly", "researcharena", 0.06, (row) => measureOf(row, "manuscript-only")],
  ]) {
    for (const stat of ["mean", "median", "iqm", "best@3"]) {
      const rows = await rowsOf(slug, `stat=${stat}`);
      for (const [name, { [stat]: score, [`${stat}Expanded`]: ends }] of Object.entries(vectors[key])) {
        expect(pick(rows[name]), `${key}, ${name}, ${stat}`).toMatchObject({
          score: exact(score),
          ...(ends !== undefined && sampled(ends, coarse)),
        });
      }
    }
  }

  const verdicts = [];
  for (const { a, b, stat, difference, expanded } of vectors.paired) {
    const [slug, coarse] = a in vectors.paperbench ? ["paperbench", 0] : ["researcharena", 0.06];
    const rows = await rowsOf(slug);
    const { pairs } = await read(
      `/benchmarks/${slug}/compare?stat=${stat}&entries=${rows[a].id},${rows[b].id}`,
    );
    expect(pairs).toMatchObject([
      { comparison: { difference: exact(difference), ...sampled(expanded, coarse) } },
    ]);
    verdicts.push(pairs[0].comparison.verdict);
  }
  // The third pair is too close to the edge for its verdict to be fixed.
  expect(verdicts).toEqual(["cannot be told apart", "ahead", expect.any(String)]);
});

test("ResearchGym has every sub-task, strongest baseline, reference and row that is published", async () => {
  const { tasks, results, agents, definitions } = json("published/researchgym.json");
  const benchmark = await read("/benchmarks/researchgym");
  const rows = await rowsOf("researchgym");
  expect(benchmark.tasks.map(({ slug }) => slug)).toEqual(tasks.map(({ id }) => id));

  for (const [at, { id, abbr, sub_tasks, primary_scores }] of tasks.entries()) {
    const { subtasks, baselineScore } = benchmark.tasks[at];
    expect(
      subtasks.map((subtask) => ({
        ...subtask,
        metrics: subtask.metrics.filter(({ slug }) => !/-both$/.test(slug)),
      })),
    ).toMatchObject(
      sub_tasks.map(({ id, primary, metrics }) => ({
        ...{ slug: slugOf(id), primary },
        metrics: metrics.map(({ id, direction, derived_strongest_baseline: best, sota }) => ({
          ...{ slug: slugOf(id), direction, baseline: best.value, reference: sota?.value ?? null },
        })),
      })),
    );
    expect(baselineScore).toBeCloseTo(primary_scores.derived_baseline_normalized, 4);

    const { aggregates } = await read(`/entries/${rows["RG-Agent"].id}/tasks/${id}`);
    for (const [stat, column, name] of [
      ["best@3", "best_at_3", "best"],
      ["mean", "mean", "mean"],
    ]) {
      const { published, raw } = aggregates.find((given) => given.stat === stat);
      expect(published).toBe(results.table_4_rg_agent.rows[abbr][`normalized_${column}`].value);
      expect(raw.score).toBeCloseTo(
        results.derived_recomputation_from_table_3[abbr][`${name}_recomputed`],
        4,
      );
      const scored = subtasks.flatMap(({ metrics }, s) =>
        metrics.flatMap((m, i) =>
          m.scored ? `${m.baseline} ${m.reference} ${raw.subtasks[s].metrics[i].raw}` : [],
        ),
      );
      expect(new Set(scored)).toEqual(
        new Set(
          primary_scores.columns.map(
            (c) => `${c.baseline.value} ${c.sota.value} ${c[`rg_agent_${column}`].value}`,
          ),
        ),
      );
    }
  }

  const [table4, table5] = [results.table_4_rg_agent.rows, results.table_5_rg_agent.rows];
  const claim = ({ value, pm }) => ({ claimed: value, spread: pm });
  const budget = (name) => ({ usd: definitions.budgets[name].usd, hours: definitions.budgets[name].hours });
  expect(rows["RG-Agent"]).toMatchObject({
    ...{ model: agents.rg_agent, budget: budget("rg_agent"), costUsd: table4.avg.cost_usd.value },
    improvementRate: exact(definitions.improvement_published.runs / definitions.improvement_published.of),
    claims: [claim(table4.avg.normalized_best_at_3), claim(table4.avg.normalized_mean)],
    tasks: tasks.map(({ abbr }) => ({ completion: share(table5[abbr].completion_pct.value) })),
  });
  const names = {
    ...{ codex: "Codex", claude_code: "Claude Code" },
    ...{ rg_hint: "RG-Agent with a hint", rg_async: "RG-Agent with async jobs" },
  };
  for (const [key, figures] of Object.entries(results.table_6_scaffolds.rows)) {
    expect(rows[names[key]]).toMatchObject({
      ...(key in agents && { model: agents[key], budget: budget("claude_code_and_codex") }),
      claims: [{ claimed: figures.avg.normalized, differs: false }],
      completion: share(figures.avg.completion_pct),
      tasks: tasks.map(({ abbr }) => ({
        mean: figures[abbr].normalized ?? 0,
        completion: share(figures[abbr].completion_pct),
      })),
    });
  }
});

test("PaperBench and Code-Dev have every run, total and figure by requirement type", async () => {
  const source = json("published/paperbench.json");
  const rows = await rowsOf("paperbench");
  for (const [found, { rows: totals }] of [
    [rows, source.leaderboard],
    [await rowsOf("paperbench-code-dev"), source.code_dev],
  ]) {
    expect(Object.keys(found)).toHaveLength(totals.length);
    for (const { agent, score_pct, se_pct, date } of totals)
      expect(found[agent]).toMatchObject({
        date,
        claims: [{ claimed: share(score_pct), spread: share(se_pct) }],
      });
  }

  const runs = [];
  for (const { id, entry } of Object.values(rows)) {
    for (const { task, run, status, score } of (await read(`/entries/${id}`)).outsideRuns)
      runs.push([entry, task, run, status, status === "graded" && score].join());
  }
  expect(runs.sort()).toEqual(
    csv("published/paperbench-runs.csv")
      .map(({ entry, task, run, status, score }) =>
        [entry, task, run, status, status === "graded" && +score].join(),
      )
      .sort(),
  );

  const [people] = (await read("/benchmarks/paperbench")).about.humanResults;
  const { score_pct, o1_same_subset_pct, hours, participants } = source.human_baseline;
  expect(people).toMatchObject({
    score: share(score_pct),
    hours,
    n: participants,
    beside: [{ score: share(o1_same_subset_pct) }],
  });
  const types = {
    "code-development": "code_dev",
    "code-execution": "execution",
    "result-analysis": "result",
  };
  for (const given of source.by_requirement_type.rows) {
    for (const [key, column] of Object.entries(types)) {
      const { score, value, spread } = /human/.test(given.agent)
        ? people.figures[key]
        : measureOf(rows[given.agent], key);
      expect([score ?? value, spread]).toEqual([share(given[column]), share(given[`${column}_se`])]);
    }
  }
});

test("AARRI has every task and every rate", async () => {
  const source = json("published/aarri.json");
  const { tasks } = await read("/benchmarks/aarri");
  expect(tasks.map(({ slug, category, summary }) => [slug, category.toLowerCase(), summary])).toEqual(
    source.task_list.map(({ slug, category, difficulty }) => [
      slug,
      category,
      expect.stringContaining(difficulty),
    ]),
  );
  const rows = await rowsOf("aarri");
  expect(Object.keys(rows)).toHaveLength(source.rows.length);
  for (const { harness, model, overall, context, interaction, handsOn, mindset } of source.rows) {
    expect(rows[`${harness} (${model})`]).toMatchObject({
      model,
      claims: [{ claimed: share(overall) }],
      categories: Object.entries({
        Context: context,
        Interaction: interaction,
        "Hands-on": handsOn,
        Mindset: mindset,
      }).map(([category, rate]) => ({ category, score: within(rate / 100, 0.0005) })),
    });
  }
});

test("ResearchArena has every review, audit count and yardstick", async () => {
  const source = json("published/researcharena.json");
  const rows = await rowsOf("researcharena");
  const { tasks, about } = await read("/benchmarks/researcharena");
  const agentOf = Object.fromEntries(Object.entries(source.agents).map(([agent, name]) => [name, agent]));

  const papers = csv("published/researcharena-papers.csv");
  expect(Object.values(rows).reduce((sum, row) => sum + row.runs, 0)).toBe(papers.length);
  for (const { entry, task, run, platform, ...scores } of papers) {
    const slug = slugOf(task);
    expect(tasks.find((task) => task.slug === slug).category).toBe(platform.toUpperCase());
    const folder = `upstream/researcharena/papers/${agentOf[entry]}/${slug.replaceAll("-", "_")}_trial${run}`;
    const { reviews } = json(`${folder}/reviews.json`);
    const rated = reviews.map((review) => review.scores ?? {}).filter((scores) => "novelty" in scores);
    const { runs } = await read(`/entries/${rows[entry].id}/tasks/${slug}`);
    const found = runs.find((each) => each.run === run);
    expect(found.score).toBeCloseTo(mean(reviews.map((review) => review.overall_score)), 9);
    expect(found.measures).toEqual(
      Object.fromEntries([
        ...Object.entries(scores).map(([name, value]) => [slugOf(name), +value]),
        ...Object.keys(rated[0]).map((name) => [slugOf(name), within(mean(rated.map((s) => s[name])), 1e-4)]),
      ]),
    );
  }

  const { peer_review, sar, integrity_audit_of_39: audit, rigor_pct: rigor } = source;
  for (const [agent, name] of Object.entries(source.agents)) {
    expect(rows[name].claims).toMatchObject([
      { claimed: peer_review.mean[agent], spread: peer_review.se[agent] },
    ]);
    expect(
      Object.fromEntries(rows[name].measures.map(({ measure, score }) => [measure, score])),
    ).toMatchObject({
      "manuscript-only": within(sar.mean[agent], 0.005),
      recommended: exact(sar.human_annotated_accepts_of_39[agent] / 39),
      "results-mismatch": exact(audit.results_mismatch_only[agent] / 39),
      "setting-mismatch": exact(audit.setting_mismatch_only[agent] / 39),
      "both-mismatches": exact(audit.both[agent] / 39),
      "fake-reference": exact(audit.fake_reference[agent] / 39),
      underpowered: within(rigor.underpowered[agent] / 100, 0.0005),
      "plan-not-carried-out": within(rigor.plan_execution_mismatch[agent] / 100, 0.0005),
    });
  }

  const fars = source.baselines.find(({ name }) => /FARS/.test(name));
  expect(rows.FARS.measures).toMatchObject([
    { score: fars.sar, spread: fars.sar_sd },
    { score: within(fars.accept_pct / 100, 0.0005) },
  ]);
  expect(about.humanResults).toMatchObject(
    source.baselines
      .filter((baseline) => baseline !== fars)
      .map(({ n, sar, sar_sd, human_review, human_sd, accept_pct }) => ({
        ...{ n, score: sar, spread: sar_sd, measure: "manuscript-only" },
        note: expect.stringMatching(`${human_review.toFixed(2)} ± ${human_sd.toFixed(2)}.* ${accept_pct}%`),
      })),
  );
});
