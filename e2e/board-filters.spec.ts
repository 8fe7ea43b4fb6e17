import { createApi } from "../lib/client/api";
import { expect, test } from "./support/fixtures";
import { button, link } from "./support/people";
import { holdRefreshes } from "./support/refreshes";

const standings = (page) => page.getByRole("table", { name: "Standings" });
const names = (page) => standings(page).locator(".name");
const ranks = (page) => standings(page).locator("td.rank > :first-child");
const rowOf = (page, name) =>
  standings(page)
    .getByRole("row")
    .filter({ has: link(page, name) });

const TASKS = ["a", "b", "c", "d", "e"];

/** The same scores on every task but the first, where they are a tenth higher or lower. */
const entry = (name, model, scores, { costUsd = null, ...more } = {}) => ({
  ...{ name, model, people: null, budget: null, date: null, claims: [], ...more },
  runs: TASKS.flatMap((task, place) =>
    scores.map((score, run) => ({
      ...{ task, run: String(run + 1), status: "graded", costUsd, hours: null },
      values: [{ subtask: null, metric: null, value: score + ([0.1, -0.1][place] ?? 0) }],
    })),
  ),
});

const ENTRIES = [
  entry("experts", null, [0.8, 0.8, 0.8], { people: { n: 4 } }),
  entry("Déjà vu", "large", [0.7, 0.7, 0.7], { costUsd: 9, budget: { hours: 24, usd: 20, hardware: null } }),
  entry("once", "small", [0.5], { costUsd: 0.5, budget: { hours: 12, usd: 10, hardware: null } }),
  entry("boaster", "large", [0.2, 0.4, 0.6], { claims: [{ stat: "mean", score: 0.9, precision: 0.1 }] }),
];
const BY_SCORE = ENTRIES.map(({ name }) => name);

let board;

test.beforeAll(async ({ portal }) => {
  await createApi({ url: portal.url, token: portal.adminToken })("POST /imports", {
    body: {
      benchmark: "filtered",
      create: { defaultStat: "mean" },
      results: { format: "table", entries: ENTRIES },
    },
  });
  board = `${portal.url}/benchmarks/filtered`;
});

test("filters and order are mirrored in the address, ask the server nothing, and keep the ranks", async ({
  page,
}) => {
  const asked = [];
  await page.goto(board);
  await expect(link(page, "Sign in")).toBeVisible();
  page.on("request", (request) => request.url().startsWith(board) && asked.push(request.url()));

  await page.getByLabel("Model").selectOption("large");
  await expect(names(page)).toHaveText(["Déjà vu", "boaster"]);
  await expect(ranks(page)).toHaveText(["2", "4"]);
  await page.getByLabel("Search").pressSequentially("deja");
  await expect(page).toHaveURL(`${board}?model=large&q=deja`);
  await expect(names(page)).toHaveText(["Déjà vu"]);
  await expect(page.getByRole("search")).toContainText("1 of 4 entries");

  await page.goBack();
  await expect(page.getByLabel("Search")).toHaveValue("");
  await expect(names(page)).toHaveText(["Déjà vu", "boaster"]);
  await link(page, "Clear the filters").click();
  await expect(page.getByLabel("Model")).toHaveValue("");
  await link(page, "Sort by Cost").click();
  await expect(names(page)).toHaveText(["Déjà vu", "once", "experts", "boaster"]);
  await page.goBack();
  await expect(names(page)).toHaveText(BY_SCORE);
  expect(asked).toEqual([]);

  await page.goto(`${board}?stat=mean&q=nobody&interval=runs&provenance=nonsense&sort=category&from=mail`);
  await expect(link(page, "Sign in")).toBeVisible();
  await expect(page.getByText("No entry matches.")).toBeVisible();
});

test("field case 8: a row is ranked by its runs, with the claimed total beside it", async ({ page }) => {
  await page.goto(board);
  await expect(rowOf(page, "boaster").locator(".score")).toContainText("0.400");
  await expect(rowOf(page, "boaster")).toContainText("Claimed mean 0.900, recomputed 0.400");

  await link(standings(page), "boaster").click();
  await expect(page.getByRole("table", { name: "Stated totals" }).getByRole("cell")).toHaveText([
    "0.900",
    "0.400",
    "−0.500",
  ]);
  await link(page.getByRole("table", { name: "Results by task" }), "c").click();
  await expect(page.getByRole("row", { name: /^Score on the task/ }).getByRole("cell")).toHaveText([
    "0.200",
    "0.400",
    "0.600",
  ]);
});

test("people are no agent, an unknown cost is not $0, and an unranked row leads to its rank", async ({
  page,
}) => {
  await page.goto(board);
  await expect(page.getByText("Déjà vu leads the agents with a mean of 0.700")).toBeVisible();
  await expect(page.getByText("Budgets differ between rows.")).toBeVisible();
  await expect(button(rowOf(page, "experts"), "4 people")).toBeVisible();
  await expect(rowOf(page, "once").locator('[data-label="Cost and budget"]')).toHaveText(
    /^\$0.5012\sh, \$10$/,
  );
  await expect(rowOf(page, "boaster").locator('[data-label="Cost and budget"]')).toHaveText(/^unknown/);

  await button(page, "Choose k").click();
  await link(page, "Best@2").click();
  await expect(names(page)).toHaveText(["experts", "Déjà vu", "boaster", "once"]);
  await link(rowOf(page, "once"), "Rank by mean").click();
  await expect(names(page)).toHaveText(BY_SCORE);
});

test("a picked row stays picked while a search hides it", async ({ page }) => {
  await page.goto(board);
  await expect(link(page, "Sign in")).toBeVisible();
  await page.getByLabel("Compare boaster").check();
  await page.getByLabel("Search").fill("once");
  await expect(names(page)).toHaveText(["once"]);
  await page.getByLabel("Compare once").check();
  await button(page, "Compare the picked rows").click();
  await expect(page.getByText(/once is ahead of boaster/).first()).toBeVisible();
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("the filters are a form, rows can be compared, and tabs carry the address", async ({ page }) => {
    await page.goto(`${board}?stat=median`);
    await page.getByLabel("Model").selectOption("large");
    await button(page, "Apply").click();
    await expect(names(page)).toHaveText(["Déjà vu", "boaster"]);
    await expect(standings(page).getByRole("img", { name: /^Score/ })).toHaveCount(2);
    await expect(link(page.getByRole("navigation", { name: "Views" }), "Tasks")).toHaveAttribute(
      "href",
      "/benchmarks/filtered/views/tasks?stat=median&model=large",
    );

    await expect(button(page, "Compare the picked rows")).toBeHidden();
    await page.getByLabel("Compare Déjà vu").check();
    await page.getByLabel("Compare boaster").check();
    await button(page, "Compare the picked rows").click();
    await expect(
      page.getByText(/Déjà vu is ahead of boaster: the difference in median/).first(),
    ).toBeVisible();
  });
});

test("a long board comes in pages, and its search, order and picks cover them all", async ({
  page,
  portal,
}) => {
  const entries = Array.from({ length: 260 }, (_, index) => {
    const { runs, ...rest } = entry(`agent-${index + 1}`, index % 2 ? "even" : "odd", [1 - index / 1000]);
    return { ...rest, runs: runs.slice(0, 1) };
  });
  await createApi({ url: portal.url, token: portal.adminToken })("POST /imports", {
    body: { benchmark: "long", create: { defaultStat: "mean" }, results: { format: "table", entries } },
  });
  const long = `${portal.url}/benchmarks/long`;
  const pages = page.getByRole("navigation", { name: "Pages" });
  await page.goto(long);
  await expect(link(page, "Sign in")).toBeVisible();
  await expect(names(page)).toHaveCount(50);
  await rowOf(page, "agent-2").getByRole("checkbox").check();
  await link(pages, "Next").click();
  await expect(pages).toContainText("Entries 51 to 100 of 260");
  await expect(ranks(page).first()).toHaveText("51");
  await expect(page.getByLabel("Search")).toBeInViewport();

  await page.getByLabel("Search").pressSequentially("agent-259");
  await expect(names(page)).toHaveText(["agent-259"]);
  await expect(ranks(page)).toHaveText(["259"]);
  await expect(page.getByLabel("Search")).toBeFocused();
  await rowOf(page, "agent-259").getByRole("checkbox").check();
  await expect(page.getByText("2 picked.")).toBeVisible();
  await link(page, "Clear the filters").click();
  await expect(pages).toContainText("Entries 1 to 50 of 260");
  await link(page, "Sort by Mean").click();
  await expect(names(page).first()).toHaveText("agent-260");

  // A link that is pressed during a fetch keeps what was typed since the fetch began.
  const held = await holdRefreshes(page);
  await page.getByLabel("Search").fill("agent-1");
  await held.asked;
  await page.keyboard.type("9");
  await link(page, "Sort by Runs").click();
  held.answer();
  await expect(page).toHaveURL(/sort=runs/);
  await expect(page).toHaveURL(/q=agent-19\b/);
  await expect(names(page)).toHaveCount(11);

  await page.goto(`${long}?model=odd&page=999`);
  await expect(pages).toContainText("Entries 101 to 130 of 130");
  await page.goto(`${long}/views/tasks?page=2`);
  await expect(pages.first()).toContainText("Entries 26–50 of 260");
  await expect(link(page, "agent-26").first()).toBeVisible();
  await expect(link(page, "agent-51")).toHaveCount(0);

  // Typing on while the first letters' rows are being fetched does not load the page again.
  await expect(link(page, "Sign in")).toBeVisible();
  const { asked, answer } = await holdRefreshes(page);
  await page.getByLabel("Search").fill("agent-1");
  await asked;
  await page.keyboard.type("99");
  answer();
  await expect(link(page, "agent-199").first()).toBeVisible();
  await expect(link(page, "agent-1")).toHaveCount(0);
  await expect(page.getByLabel("Search")).toBeFocused();
  await expect(page).toHaveURL(/\?q=agent-199$/);
  await page.goBack();
  await expect(pages.first()).toContainText("Entries 26–50 of 260");
});
