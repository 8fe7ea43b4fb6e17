import { readFile } from "node:fs/promises";
import { readXml } from "../lib/exports/testing/read";
import { entry, run, table } from "../lib/services/imports/testing/results";
import { expect, test } from "./support/fixtures";

const figure = (page, name) => page.getByRole("figure", { name });
const rowOf = (page, name, text) =>
  page.getByRole("table", { name }).getByRole("row", { name: text }).first();
const marks = (page) => page.locator(".recharts-scatter-symbol path");

/** The saved file's elements and their words, once it is known to stand on its own. */
async function save(page, name) {
  const pending = page.waitForEvent("download");
  await figure(page, name).getByRole("button", { name: "Save as SVG" }).click();
  const svg = await readFile(await (await pending).path(), "utf8");
  expect(svg).not.toMatch(/var\(|class=|NaN|%"/);
  const elements = readXml(svg);
  expect(elements[0]).toMatchObject({ name: "svg", xmlns: "http://www.w3.org/2000/svg" });
  const count = (has) => elements.filter(has).length;
  return { count, texts: elements.map(({ text }) => text) };
}

test("tables, verdicts and the method read with scripts off", async ({ browser, portal }) => {
  const context = await browser.newContext({ javaScriptEnabled: false, baseURL: portal.url });
  const page = await context.newPage();
  for (const [path, name, row, figures] of [
    ["researchgym/views/tasks", "Scores by task", /^Baseline/, "0.948"],
    ["researchgym/views/completion", "Completion by task", "Codex", "63%"],
    ["researchgym/views/best-at-k", "Best@k over k", "RG-Agent", "0.394–0.763"],
    ["researchgym/views/progress", "Progress over time", "RG-Agent", "New best"],
    ["aarri/views/categories", "Scores by category", /\d%/, /%.*–.*%/],
  ]) {
    await page.goto(`/benchmarks/${path}`);
    await expect(rowOf(page, name, row)).toContainText(figures);
  }

  await page.goto("/benchmarks/aarri/views/tasks");
  await expect(page.getByText("No entry has a mean for a single task")).toBeVisible();

  await page.goto("/benchmarks/paperbench/compare");
  await page.getByLabel("Side 2").selectOption("ml-phds");
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(/no verdict.*41\.4%.*26\.6%/);

  await page.goto("/method");
  await expect(page.locator("#paired")).toContainText("The verdict on Agent A is ahead");
  await context.close();
});

test("a human result is drawn where it is comparable, and nowhere else", async ({ page, portal }) => {
  const facet = (name) => page.locator(`svg[aria-label="${name}"]`);
  await page.goto(`${portal.url}/benchmarks/researcharena/views/manuscript-only`);
  await expect(facet("Manuscript only")).toContainText("Accepted ICLR 2025 papers 5.590");
  await expect(facet("Peer review")).toContainText("4.598");
  await expect(facet("Peer review")).not.toContainText("ICLR");
  await expect(facet("Manuscript only, by this portal's reviewer")).toHaveCount(0);
  const saved = await save(page, "Manuscript only");
  expect(saved.texts).toEqual(expect.arrayContaining(["Peer review", "Accepted ICLR 2025 papers 5.590"]));
  expect(saved.count(({ name, fill }) => name === "circle" && fill === "#0a6682")).toBeGreaterThanOrEqual(6);

  await page.goto(`${portal.url}/benchmarks/paperbench/views/requirement-types`);
  await expect(figure(page, /^Apart/)).toContainText(/72\.4%.*41\.4%.*26\.6%/);
  await expect(figure(page, /^Requirement types/)).not.toContainText("PhDs");

  await page.goto(`${portal.url}/benchmarks/paperbench/views/best-at-k`);
  await expect(marks(page).first()).toBeAttached();
  await expect(figure(page, "Best@k over k")).not.toContainText("PhDs");
  await expect(page.getByText(/Not drawn: .*PhDs/)).toBeVisible();
});

test("the heat map saves, follows the filters, and opens down to raw values", async ({ page, portal }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`${portal.url}/benchmarks/researchgym/views/tasks?stat=mean`);
  const saved = await save(page, "Scores by task");
  expect(saved.texts).toEqual(expect.arrayContaining(["Scores by task", "Human result", "0.948", "▼0.403"]));
  expect(saved.texts.join(" ")).toMatch(
    /Budgets differ.*ResearchGym paper.*third-party.*views\/tasks\?stat=mean/,
  );
  expect(saved.count(({ name, fill }) => name === "rect" && fill === "#0a6682")).toBeGreaterThan(25);

  await page.getByRole("searchbox").fill("codex");
  const names = page.getByRole("table").getByRole("rowheader");
  await expect(names).toHaveText(["Codex", "Baseline", "Human result"]);
  await page.getByRole("columnheader").getByRole("link").first().click();
  await expect(figure(page, /^Sub-tasks of/)).toBeVisible();
  await expect(names).toHaveText(["Codex", "Baseline", "Human result"]);
  await page.getByRole("cell").getByRole("link").first().click();
  await expect(page).toHaveURL(/\/entries\/[^/]+\/tasks\/[^/]+\?stat=mean/);
});

test("imported runs give a Pareto front, their scatter and a verdict", async ({ page, portal }) => {
  const AWKWARD = '<b>cheap</b> & "good"';
  const spending = (name, level, costUsd) =>
    entry(
      name,
      [..."abcdef"].map((task, at) => run(task, 1, level + (at * level) / 10, { costUsd })),
    );
  const results = table(
    ...[spending(AWKWARD, 0.4, 2), spending("dear", 0.6, 9)],
    ...[spending("wasteful", 0.3, 5), spending("silent", 0.5, null)],
  );
  const reply = await page.request.post(`${portal.url}/api/v1/imports`, {
    headers: { authorization: `Bearer ${portal.adminToken}` },
    data: { benchmark: "viewed", results, create: { defaultStat: "mean" } },
  });
  expect(reply.status()).toBe(201);

  await page.goto(`${portal.url}/benchmarks/viewed/views/cost`);
  await expect(marks(page)).toHaveCount(3);
  await expect(page.getByRole("row", { name: "On it" }).getByRole("rowheader")).toHaveText([AWKWARD, "dear"]);
  await expect(page.locator("details", { hasText: "which is not $0" })).toContainText("silent");
  const saved = await save(page, "Cost against score");
  expect(saved.texts).toEqual(expect.arrayContaining([AWKWARD, "Dollars a run", "Mean", "Pareto front"]));

  await page.getByRole("link", { name: "Runs", exact: true }).first().click();
  await expect(marks(page)).toHaveCount(24);

  await page.getByRole("link", { name: "Compare", exact: true }).click();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(
    /dear is ahead of silent: .* \+0\.125 over 6 shared tasks.*rough/,
  );
  await expect(page.locator(".recharts-bar-rectangle")).toHaveCount(6);
  await page.getByLabel("Side 3").selectOption({ label: "wasteful" });
  await page.getByRole("button", { name: "Compare" }).click();
  await expect(rowOf(page, "Every pair", /^wasteful/)).toContainText(/Behind.*Behind/);
  await expect(page.getByText("no correction for multiple comparisons")).toBeVisible();
});
