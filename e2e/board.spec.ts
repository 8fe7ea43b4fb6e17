import { gzippedScriptBytes } from "../bench/board-page-probes";
import { HOSTILE } from "./support/filled-board";
import { expect, test } from "./support/fixtures";
import { alert, button, heading, link, signInAsMaintainer } from "./support/people";

const standings = (page) => page.getByRole("table", { name: "Standings" });
const names = (page) => standings(page).getByRole("rowheader").getByRole("link");
const ranks = (page) => standings(page).locator("td.rank > :first-child");
const NO_RESULT = ["not-a-number", "nothing", "cancelled"];

test("field case 5: no valid result never outranks a result, in either sort order", async ({
  page,
  filled,
}) => {
  await page.goto(`${filled.url}/benchmarks/starter`);
  await expect(names(page)).toHaveText(["whole", HOSTILE.agent, ...NO_RESULT]);
  await expect(ranks(page)).toHaveText(["1", "2", "3", "3", "–"]);
  await expect(button(standings(page), "no valid result")).toHaveCount(2);
  await expect(standings(page).getByRole("row").last()).toContainText("Unranked. No runs on");

  await link(page, "Sort by Best@3").click();
  await expect(page).toHaveURL(/\?sort=score&order=asc$/);
  await expect(names(page)).toHaveText([HOSTILE.agent, "whole", ...NO_RESULT]);
  await expect(ranks(page)).toHaveText(["2", "1", "3", "3", "–"]);

  await link(page, "Sort by Completion").click();
  await expect(names(page)).toHaveText(["whole", HOSTILE.agent, ...NO_RESULT]);
  await link(page, "Sort by Completion").click();
  await expect(page).toHaveURL(/\?sort=completion&order=asc$/);
  await page.reload();
  await expect(names(page)).toHaveText([HOSTILE.agent, "whole", ...NO_RESULT]);
});

test("links switch the statistic and the interval, and a number opens the same figure", async ({
  page,
  filled,
}) => {
  await page.goto(`${filled.url}/benchmarks/starter`);
  const choice = (group, name) => link(page.getByRole("navigation", { name: group }), name);
  await expect(choice("Interval", "Runs")).toHaveCount(0);
  await choice("Statistic", "Median").click();
  await choice("Interval", "Runs").click();
  await expect(page).toHaveURL(/\?stat=median&interval=runs$/);

  const board = await filled.api("GET /benchmarks/{slug}/leaderboard", {
    params: { slug: "starter" },
    query: { stat: "median" },
  });
  const score = board.entries[0].score.toFixed(3);
  await expect(page.getByText(`leads with a median of ${score}`)).toBeVisible();
  await link(standings(page), score).first().click();
  await expect(heading(page)).toHaveText("whole");
  await expect(page.getByRole("img", { name: `Score ${score}` })).toBeVisible();

  await page.goBack();
  await choice("Statistic", "Best@3").click();
  await expect(choice("Interval", "Expanded")).toHaveAttribute("aria-current", "true");
});

test("a bad view is explained, and a malformed id or slug is not found", async ({ page, filled }) => {
  const views = {
    "stat=best": "must be best@K",
    "interval=runs": "is not offered for Best@3",
    "track=none": 'has no track "none"',
    "stat=mean&stat=iqm": "is given twice",
  };
  for (const [query, message] of Object.entries(views)) {
    await page.goto(`${filled.url}/benchmarks/starter?${query}`);
    await expect(alert(page)).toContainText(message);
  }
  await link(page, "Show the default view").click();
  await expect(standings(page)).toBeVisible();

  const paths = [
    "benchmarks/none",
    "benchmarks/%00",
    "benchmarks/starter/tasks/none",
    "entries/1",
    "runs/1",
    "submissions/1",
  ];
  for (const path of paths)
    expect((await page.request.get(`${filled.url}/${path}`)).status(), path).toBe(404);
});

test("a phone's first screen has the leader, its interval and the reference", async ({ page, filled }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  await page.goto(`${filled.url}/benchmarks/starter`);
  await expect(page.getByText(/leads with .* short of the reference solution/)).toBeInViewport({ ratio: 1 });
  await expect(standings(page).getByRole("img", { name: /^Axis.*Reference solution/ })).toBeInViewport();
});

test("a board needs under 180 kB of gzipped script", async ({ filled }) => {
  expect(await gzippedScriptBytes(`${filled.url}/benchmarks/starter`)).toBeLessThan(180_000);
});

test("hostile names and logs stay text", async ({ page, filled }) => {
  const dialogs = [];
  page.on("dialog", (dialog) => dialogs.push(dialog.message()) && dialog.dismiss());
  await signInAsMaintainer(page, filled);
  const { id, entry, runs } = filled.submissions[HOSTILE.agent];

  for (const path of [
    "benchmarks/starter",
    `entries/${entry.id}`,
    `labs/${filled.lab.slug}`,
    `submissions/${id}`,
  ]) {
    await page.goto(`${filled.url}/${path}`);
    await expect(page.getByRole("main")).toContainText(HOSTILE.agent);
    await expect(page.getByRole("main")).toContainText(HOSTILE.lab);
    await expect(page.locator('main img:not([src*="/badge.svg"]), main script')).toHaveCount(0);
  }
  await expect(page).toHaveTitle(`Submission of ${HOSTILE.agent} · Assay`);

  await page.goto(`${filled.url}/runs/${runs[0].id}`);
  await expect(page.getByRole("log")).toContainText(HOSTILE.line);
  expect(await page.getByRole("log").textContent()).not.toContain("[31m");
  expect(dialogs).toEqual([]);
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("the board reads, sorts, switches and explains itself", async ({ page, filled }) => {
    await page.goto(filled.url);
    const card = page.getByRole("article").filter({ has: link(page, "Open the board: Starter") });
    await expect(card.getByRole("img", { name: /^Score .*, interval/ })).toHaveCount(2);
    await link(page, "Open the board: Starter").click();
    await expect(standings(page).getByRole("img", { name: /^Score .*, interval/ })).toHaveCount(2);

    await button(page, "rough").press("Enter");
    await expect(page.getByRole("note")).toContainText("With fewer than 10 tasks");
    await page.keyboard.press("Escape");

    await link(page, "Sort by Best@3").click();
    await link(page.getByRole("navigation", { name: "Statistic" }), "IQM").click();
    await expect(link(page, "Sort by IQM")).toBeVisible();
    await expect(names(page).first()).toHaveText(HOSTILE.agent);

    await page.getByRole("region", { name: "Tasks", exact: true }).getByRole("link").first().click();
    await expect(page.getByRole("heading", { name: "What to hand in" })).toBeVisible();
    await expect(page.getByRole("table", { name: "Sub-tasks and metrics" })).toBeVisible();
  });
});
