import { createApi } from "../lib/client/api";
import { expectAccessible } from "./support/accessible";
import { agentFiles, chooseAgent, confirmSubmission, zipOf } from "./support/agents";
import { holdRefreshes } from "./support/refreshes";
import { NUMBER_TASK, pushSmallBenchmark } from "./support/small-benchmark";
import { expect, test } from "./support/fixtures";
import { alert, button, heading, link, signInAsMaintainer, startLab } from "./support/people";

const region = (page, name) => page.getByRole("region", { name, exact: true });
const field = (scope, name) => scope.getByLabel(name, { exact: true });
const openTab = (page, name) =>
  link(page.getByRole("navigation", { name: "Parts of the task" }), name).click();

async function save(page) {
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
}

async function editFile(page, path, from, to) {
  await openTab(page, "Files");
  await page.getByRole("link", { name: path }).click();
  const text = field(page, `Text of ${path}`);
  const before = await text.inputValue();
  expect(before).toContain(from);
  await text.fill(before.replace(from, to));
}

async function check(page, outcome) {
  await openTab(page, "Overview");
  await button(page, "Run the check").click();
  const report = region(page, "Check");
  await expect(report).toContainText(/The check (passed|failed)/);
  expect(await report.innerText()).toContain(`The check ${outcome}`);
  return report;
}

async function apply(page, note, edition) {
  await page.getByLabel("Public note").fill(note);
  await button(page, "Apply to all entries").click();
  await expect(page.getByText(`Applied as edition ${edition}`)).toBeVisible();
  await expect(page.getByRole("status").filter({ hasText: "Applied as edition" })).toBeFocused();
}

const onPoints = (script) => `if [ -f test.json ]; then ${script}; else echo 1 > answer; fi`;

/** It labels only the points near the middle, of which it can be sure. */
const SHY = onPoints(
  `node -p 'JSON.stringify(require("./test.json").map(({ x, y }) => (Math.hypot(x - 0.5, y - 0.5) < 0.25 ? "inside" : null)))' > predictions.json`,
);

const OF_ALL = "right / answers.length";
const OF_THOSE_GIVEN = "right / predictions.filter(Boolean).length";

test("a new task is checked, published and entered, its grader is fixed, and ranks end as the preview said", async ({
  page,
  other,
  sandboxed: portal,
}) => {
  await pushSmallBenchmark(portal, "curated");
  await signInAsMaintainer(page, portal);
  const api = createApi({ url: portal.url, token: portal.adminToken });
  const publicly = async (path) =>
    (await other.request.get(`${portal.url}/api/v1/benchmarks/curated${path}`)).json();
  const standings = (board) =>
    board.entries.map(({ entry, rank, score }) => [entry, String(rank), score?.toFixed(3)]);

  await test.step("a draft is made by form, with a grader that forgives blanks", async () => {
    await page.goto(`${portal.url}/maintainers/tasks?benchmark=curated`);
    await link(page, "New task").click();
    await field(page, "Title").fill("Points in a disc");
    await field(page, "Slug").fill("A disc!");
    await button(page, "Create the draft").click();
    await expect(alert(page)).toContainText("The slug must be 1 to 64 lower-case letters");
    await field(page, "Slug").clear();
    await field(page, "Paper’s title").fill("A paper <b>for a test</b>");
    await field(page, "First made public").fill("2024-05-06");
    await field(page, "Licence").fill("CC0-1.0");
    await expectAccessible(page);
    await button(page, "Create the draft").click();
    await expect(heading(page)).toHaveText("Points in a disc");

    await editFile(page, "tests/grade.mjs", OF_ALL, OF_THOSE_GIVEN);
    await expectAccessible(page);
    // The back button loses no edit.
    await page.goBack();
    await expect(heading(page)).toHaveText("New task");
    await page.goForward();
    await openTab(page, "Metrics");
    await field(page, "Table").fill("Subtask\tMetric\tBaseline\tReference\nmain\taccuracy\t0,575\t0,99\n");
    await expect(page.getByRole("table", { name: "What the table would change" })).toContainText(
      "0.99 was 0.875",
    );
    await expectAccessible(page);
    await button(page, "Use the table: 1 change").click();
    await expect(region(page, "Unsaved changes")).toContainText("1 detail and 1 file");
    await save(page);
  });

  await test.step("it is published only once its check passes", async () => {
    const report = await check(page, "failed");
    const failed = report.getByRole("listitem").filter({ hasText: "Failed" });
    await expect(failed).toContainText(
      /The reference solution gives its stated values[^]*0\.875; stated 0\.99/,
    );
    await expect(link(failed, "Reference solution")).toHaveAttribute("href", /^\/runs\//);
    await expect(region(page, "Publication")).toContainText("It must pass its check first.");
    await expectAccessible(page);

    await openTab(page, "Metrics");
    const reference = field(page.getByRole("group", { name: "Metric: Accuracy" }), "Reference");
    await reference.fill("0.875");
    await reference.press("Enter");
    await expect(page.getByText("Saved", { exact: true })).toBeVisible();
    await expect(reference).toBeFocused();
    await check(page, "passed");
    await button(page, "Preview the publication").click();
    await expect(region(page, "What changes").getByText("added", { exact: true })).toBeVisible();
    expect((await publicly("")).tasks.map(({ slug }) => slug)).toEqual(["number"]);
    await apply(page, "A second task.", 2);
  });

  await test.step("a lab’s agent takes first place by leaving blanks", async () => {
    const archive = new Blob([zipOf(agentFiles("plain", onPoints("node baseline.mjs")))]);
    await api("POST /submissions", { archive, query: { benchmark: "curated" } });
    await startLab(other, portal, "shy-lab");
    await other.goto(`${portal.url}/submit?benchmark=curated`);
    await chooseAgent(other, zipOf(agentFiles("shy", SHY)));
    await confirmSubmission(other);
    await expect(other.getByText("Finished: 2 of 2 runs done")).toBeVisible();
    await expect
      .poll(async () => standings(await publicly("/leaderboard")).map(([entry, rank]) => `${rank} ${entry}`))
      .toEqual(["1 shy", "2 plain"]);
  });
  const before = standings(await publicly("/leaderboard"));

  const previewed =
    await test.step("the fix is previewed as a regrade, and the board stands still", async () => {
      await page.goto(`${portal.url}/maintainers/tasks?benchmark=curated&state=published`);
      await link(page, "Points in a disc").click();
      await expect(region(page, "Versions")).toContainText("A second task.");
      await expectAccessible(page);
      await button(page, "Edit as a draft").click();
      await editFile(page, "tests/grade.mjs", OF_THOSE_GIVEN, OF_ALL);
      await save(page);
      await check(page, "passed");
      await button(page, "Preview the publication").click();
      await expect(region(page, "What changes").getByText("regrade", { exact: true })).toBeVisible();
      await expect(button(page, "Apply to all entries")).toBeVisible();
      await expect(region(page, "Runs affected")).toContainText(/Runs regraded\D*2Runs/);
      await expectAccessible(page);

      const rows = await page
        .getByRole("table", { name: "Ranks before and after" })
        .locator("tbody tr")
        .all();
      const read = async (row) => [
        await row.getByRole("link").innerText(),
        ...(await row.getByRole("cell").allInnerTexts()),
      ];
      const shown = await Promise.all(rows.map(read));
      expect(shown.map(([entry, rank, , score]) => [entry, rank, score]).reverse()).toEqual(before);
      expect(standings(await publicly("/leaderboard"))).toEqual(before);
      return shown.map(([entry, , rank, , score]) => [entry, rank, score]);
    });

  await test.step("the ranks end as the preview said, and the old board stays", async () => {
    await apply(page, "A blank now counts as a wrong label.", 3);
    expect(previewed.map(([entry, rank]) => `${rank} ${entry}`)).toEqual(["1 plain", "2 shy"]);
    expect(standings(await publicly("/leaderboard"))).toEqual(previewed);
    expect(standings((await publicly("/editions/2")).board)).toEqual(before);

    await other.context().clearCookies();
    await other.goto(`${portal.url}/benchmarks/curated`);
    const rows = other
      .getByRole("table", { name: "Standings" })
      .getByRole("row")
      .filter({ has: other.getByRole("link", { name: /^(plain|shy)$/ }) });
    await expect(rows).toHaveText(previewed.map(([entry, , score]) => new RegExp(`${entry}[^]*${score}`)));
    await other.goto(`${portal.url}/benchmarks/curated/tasks/points-in-a-disc`);
    await expect(region(other, "Origin and check")).toContainText(
      /A paper <b>for a test<\/b>.*2024-05-06.*CC0-1\.0.*Passed, \d{4}/,
    );
    await expect(region(other, "Versions").getByRole("listitem")).toHaveText([
      /Since edition 3.*A blank now counts as a wrong label\.regrade/,
      /Edition 2.*A second task\.added/,
    ]);
  });
});

test("a lab’s proposal is declined, mended and accepted, and no one’s edit is lost", async ({
  page,
  other,
  portal,
}) => {
  await startLab(other, portal, "proposing-lab");
  await other.goto(`${portal.url}/labs/proposing-lab`);
  await link(other, "Propose a task").click();
  await other.getByLabel("From a task’s folder").check();
  await chooseAgent(other, zipOf(NUMBER_TASK));
  await expect(other.getByText("agent.zip")).toBeVisible();
  await field(other, "Slug").fill("offered");
  await button(other, "Propose the task").click();
  await expect(heading(other)).toHaveText("A number");

  await signInAsMaintainer(page, portal);
  await page.goto(`${portal.url}/maintainers/tasks?state=proposed`);
  await expectAccessible(page);
  await link(page, "A number").click();
  await field(page, "Reason").fill("It states no licence.");
  await button(page, "Decline").click();
  await expect(region(page, "Proposal")).toContainText("Declined because");

  await other.reload();
  await expect(region(other, "Proposal")).toContainText("It states no licence.");
  await expect(button(page, "Accept as a draft")).toBeVisible();
  // Nothing can be typed before the script that would keep it has loaded.
  await other.route(/\/_next\/static\/.*\.js/, (route) => route.abort());
  await other.goto(`${other.url().split("?")[0]}?tab=details`);
  await expect(field(other, "Licence")).toBeDisabled();
  await other.unrouteAll();
  await other.reload();
  await expect(alert(other)).toContainText("Saving a change proposes it again.");
  await field(other, "Licence").fill("MIT");
  // A tab and a file open while the fetch that follows a save goes unanswered, and its late answer loses no edit.
  const { answer } = await holdRefreshes(other);
  await save(other);
  await editFile(other, "instruction.md", "a number", "one number");
  await openTab(other, "Overview");
  await expect(region(other, "As it is saved")).toContainText("MIT");
  await openTab(other, "Files");
  const answered = other.waitForResponse(/_rsc=/);
  answer();
  await answered;
  await save(other);
  await expect(field(other, "Text of instruction.md")).toHaveValue(/one number/);
  await expect(other).toHaveURL(/\?tab=files&path=instruction\.md$/);
  await other.unrouteAll({ behavior: "ignoreErrors" });

  await page.reload();
  await button(page, "Accept as a draft").click();
  await expect(button(page, "Run the check")).toBeVisible();
  await expect(region(page, "Check").getByRole("status")).toBeFocused();
  expect((await other.reload()).status()).toBe(404);

  await openTab(page, "Details");
  await field(page, "Paper’s address").fill("https://example.org/paper");
  await button(page, "Save").click();
  await expect(alert(page)).toHaveText("Source paper, title: must not be empty.");
  await expectAccessible(page);
  await field(page, "Paper’s title").fill("Mine");

  const api = createApi({ url: portal.url, token: portal.adminToken });
  const params = { id: new URL(page.url()).pathname.split("/").at(-1) };
  const { hash } = await api("GET /task-drafts/{id}", { params });
  await api("PATCH /task-drafts/{id}", { params, body: { hash, details: { summary: "Theirs." } } });
  await button(page, "Save").click();
  await button(page, "Save over theirs").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect((await api("GET /task-drafts/{id}", { params })).spec).toMatchObject({
    license: "MIT",
    summary: "Theirs.",
    paper: { title: "Mine" },
  });
});
