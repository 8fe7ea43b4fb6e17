import { expect, test } from "./support/fixtures";
import { button, link } from "./support/people";

const standings = (page) => page.getByRole("table", { name: "Standings" });
const rows = (page) => standings(page).locator("tbody tr");
const axis = (page) => standings(page).getByRole("img", { name: /^Axis/ });
const cellsOf = (scope, name) => scope.getByRole("row", { name }).getByRole("cell");

// All of this is on the pages as the server sends them.
test.use({ javaScriptEnabled: false });

test("the home page gives each benchmark's best agent, baseline and human result", async ({
  page,
  portal,
}) => {
  await page.goto(portal.url);
  const summary = page.getByRole("table", { name: "Benchmarks" });
  await expect(summary.getByRole("rowheader").first()).toContainText("ResearchGym");
  await expect(cellsOf(summary, /^ResearchGym/)).toHaveText([
    /^RG-Agent.*reported/,
    /^0.763.*mean\s0.394/,
    /^No rival/,
    /^0.948/,
    /^1.000/,
  ]);
  await expect(cellsOf(summary, /^PaperBench 20/).last()).toContainText("Not comparable");
  await expect(cellsOf(summary, /^AARRI/)).toHaveText([
    /Opus/,
    /^68.3%.*≈ 57.6–77.4%/,
    /^Unproven/,
    "None",
    "None published",
  ]);
});

test("ResearchGym: the baseline is above every agent, and one run has no Best@3", async ({
  page,
  portal,
}) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await page.goto(`${portal.url}/benchmarks/researchgym`);
  await expect(
    page.getByText(/only agent with a ranked result.* 0.237 short of the human result/),
  ).toBeInViewport();
  await expect(
    page.getByText(/scores 0.948, above every ranked agent.*that of Codex, 0.621/),
  ).toBeInViewport();
  await expect(axis(page)).toHaveAccessibleName(/Human result 1.000. Baseline 0.948/);
  await expect(link(page, "Submit an agent")).toHaveCount(0);

  await link(page, "Rank by mean").first().click();
  await expect(rows(page).first().getByRole("rowheader")).toContainText("Codex");

  await link(standings(page), "RG-Agent").click();
  await link(page, "Continual learning").click();
  await expect(cellsOf(page.getByRole("table", { name: "Published scores" }), /^Best@3/)).toHaveText([
    "0.943",
    "0.922",
    "−0.021",
  ]);
  await expect(cellsOf(page.getByRole("table", { name: "Raw values" }), /^Final accuracy.*80.42/)).toHaveText(
    ["80.42scores 0.914", "30.75scores 0.349", "86.75", "88.01"],
  );

  await expect(page.getByRole("definition").first()).toHaveText("0.943");
  const signOfMore = (name) =>
    page.getByRole("group", { name }).evaluate((frame) => getComputedStyle(frame, "::after").opacity);
  await expect.poll(() => signOfMore("Raw values")).toBe("1");
  expect(await signOfMore("Published scores")).toBe("0");
  await page
    .getByRole("group", { name: "Raw values" })
    .evaluate((frame) => frame.scrollTo(frame.scrollWidth, 0));
  await expect.poll(() => signOfMore("Raw values")).toBe("0");

  await expect(link(page, "Previous task")).toHaveCount(0);
  await link(page, "Next task").click();
  await expect(page).toHaveTitle(/^RG-Agent on Materials tokenization/);

  await link(page, "About the task").click();
  await expect(button(page, "not run here")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText(/Grader runs|Instruction/);
});

test("PaperBench: people stand apart, beside o1 on the same papers, and are no line", async ({
  page,
  portal,
}) => {
  await page.goto(`${portal.url}/benchmarks/paperbench`);
  await expect(axis(page)).toHaveAccessibleName(/^Axis from 0% to \d+%$/);
  await expect(page.getByRole("table", { name: "On the same tasks" }).getByRole("cell")).toHaveText([
    "41.4%",
    "26.6%",
  ]);
  await expect(button(standings(page), "Published mean 21.0%, recomputed 19.8%")).toBeVisible();

  await expect(page.locator('meta[property="og:description"]')).toHaveAttribute(
    "content",
    /leads with a mean of 26.0%/,
  );
  await link(page, "Cite or download").press("Enter");
  const citation = page.getByRole("figure", { name: "Citation" });
  await expect(citation).toBeInViewport();
  await expect(citation).toContainText(
    /PaperBench: Mean on 20 tasks.*PaperBench paper.*\/benchmarks\/paperbench\?stat=mean/,
  );

  await link(page, "Best@k").click();
  await expect(cellsOf(page, /24h limit/)).toHaveText([/^24.4%19.7–29.7%/, "28.1%", "29.8%"]);
  await link(page, "Compare").click();
  await expect(page.getByText(/The leader, .*36h limit.*, is not chosen/)).toBeVisible();
});

test("AARRI: a category adds its own figure and order, and changes no rank", async ({ page, portal }) => {
  const path = "benchmarks/aarri?category=mindset&sort=category";
  const { entries } = await (
    await page.request.get(`${portal.url}/api/v1/${path.replace("?", "/leaderboard?")}`)
  ).json();
  await page.goto(`${portal.url}/${path}`);
  await expect(standings(page).locator(".name")).toHaveText(entries.map(({ entry }) => entry));
  await expect(standings(page).locator("td.rank > :first-child")).toHaveText(
    entries.map(({ rank }) => String(rank)),
  );
  const { score } = entries[0].categories.find(({ category }) => category === "Mindset");
  await expect(rows(page).first().locator(".category")).toContainText(`${(score * 100).toFixed(1)}%≈`);
  await expect(button(page, "approximate")).toBeVisible();
  await expect(link(page, "Median")).toHaveAttribute("title", /ranks nobody/);
  await expect(page.getByRole("region", { name: "Tasks", exact: true }).getByRole("link")).toHaveCount(82);
});
