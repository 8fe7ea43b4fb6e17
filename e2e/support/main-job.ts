import { expect } from "@playwright/test";
import { agentFiles, chooseAgent, confirmSubmission, HAND_IN_BASELINE, zipOf } from "./agents";
import { createLab, heading, link, signInByConsole } from "./people";

/** A lab signs in, submits an agent, watches it run and finds it on the board. `meanwhile` is done as it runs. */
export async function doMainJob({ page, other, portal }, meanwhile = async () => {}) {
  await page.goto(portal.url);
  await link(page, "Open the board: Starter").click();
  await link(page, "Submit an agent").click();
  await signInByConsole(page, portal, "owner@first.test");
  await expect(page).toHaveURL(`${portal.url}/submit?benchmark=starter`);
  await expect(page.getByRole("banner")).toContainText("owner@first.test");
  await createLab(page, "First lab");

  await chooseAgent(page, zipOf(agentFiles("first-agent", HAND_IN_BASELINE)));
  const check = page.getByRole("region", { name: "Check" });
  await expect(check).toContainText("first-agent is ready to run");
  await expect(check).toContainText("sh main.sh");
  await expect(check).toContainText("15 runs on Starter, for First lab");
  const hash = await check.getByText(/^[0-9a-f]{64}$/).innerText();
  await confirmSubmission(page);

  // A visitor opens the board now, and never reloads it.
  await other.goto(`${portal.url}/benchmarks/starter`);
  const row = other.getByRole("table", { name: "Standings" }).getByRole("row", { name: /first-agent/ });

  await meanwhile();
  await expect(page.getByText("Finished: 15 of 15 runs done")).toBeVisible();
  const tiles = page.getByRole("list", { name: "Runs by task" }).getByRole("link", { name: /Graded/ });
  await expect(tiles).toHaveCount(15);
  await tiles.last().click();
  await expect(page.getByRole("heading", { name: /^Log of .*, run 3$/ })).toBeVisible();
  await expect(page.getByRole("log")).toContainText("Handing in the baseline.");
  await expect(page.getByText("End of the log.")).toBeVisible();

  const board = await (await other.request.get(`${portal.url}/api/v1/benchmarks/starter/leaderboard`)).json();
  const [score, low, high] = ["score", "low", "high"].map((name) =>
    board.entries.find(({ entry }) => entry === "first-agent")[name].toFixed(3),
  );
  expect(score).toBe(board.baselines.find(({ kind }) => kind === "baseline").score.toFixed(3));
  await expect(row.getByRole("img", { name: `Score ${score}, interval ${low} to ${high}` })).toBeVisible();
  await expect(page.getByRole("region", { name: "Result" })).toContainText(`${score}${low}–${high}`);
  await expect(row).toContainText("First lab");
  await expect(row).not.toContainText("unsandboxed");

  await link(row, "first-agent").click();
  await expect(heading(other)).toHaveText("first-agent");
  await expect(other.getByText(hash)).toBeVisible();
  const runs = other.getByRole("link", { name: /Graded/ });
  await expect(runs).toHaveCount(15);
  await runs.first().click();
  await expect(other.getByText(/in (bubblewrap|podman|docker)/)).toBeVisible();
  await expect(other.getByText("Only the lab that submitted it can read the log.")).toBeVisible();
}
