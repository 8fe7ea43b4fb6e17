import { expectAccessible } from "./support/accessible";
import { agentFiles, chooseAgent, confirmSubmission, zipOf } from "./support/agents";
import { expect, test } from "./support/fixtures";
import { button, confirm, heading, link, startLab } from "./support/people";
import { pushSmallBenchmark } from "./support/small-benchmark";

test("field case 26: an embargoed entry is read by a reviewer alone, and leaves a marker once it is published and withdrawn", async ({
  page,
  other,
  sandboxed: portal,
}) => {
  const day = new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10);
  const board = `${portal.url}/benchmarks/embargoed`;
  await pushSmallBenchmark(portal, "embargoed");
  await startLab(page, portal, "patient", "embargoed");
  await expect(page.getByText("Only the count is shown.")).toBeVisible();
  await page.getByLabel("Private").check();
  await page.getByLabel("Embargo until (optional)", { exact: true }).fill(`${day}T09:00`);
  await page.getByLabel("Embargo until (optional): zone").selectOption("-03:00");
  await page.getByLabel("Training cut-off").fill("2024-06");
  await page.getByLabel("Training cut-off").press("Enter");
  await chooseAgent(page, zipOf(agentFiles("sealed", "true")));
  await expect(page.getByRole("region", { name: "Check" })).toContainText(`Public from ${day} 12:00 UTC`);
  await confirmSubmission(page);
  await link(page, "See the entry").click();
  await expect(page.getByRole("region", { name: "Record" })).toContainText("2024-06");
  const entry = page.url();

  await page.getByLabel("Who it is for").fill("The workshop");
  await page.getByLabel("Withhold the lab’s name").check();
  await button(page, "Create a link").click();
  const address = await page.getByRole("figure", { name: "Link for reviewers" }).locator("code").innerText();
  await expectAccessible(page);

  expect((await other.goto(entry)).status()).toBe(404);
  expect(await (await other.goto(address)).text()).not.toContain("patient");
  await expect(heading(other)).toHaveText("sealed");
  await expect(other.locator('meta[name="robots"]')).toHaveAttribute("content", "noindex");
  await expect(other.getByRole("region", { name: "Ledger" })).toContainText("Registered runs");
  // These are cached, and are asked for with the reviewer's cookie.
  const shared = ["", "/changes", "/editions/1"]
    .map((page) => board + page)
    .concat(`${portal.url}/embed/embargoed`);
  const showing = () =>
    Promise.all(
      shared.map(async (page) => (await (await other.request.get(page)).text()).includes("sealed")),
    );
  expect(await showing()).toEqual(shared.map(() => false));
  await confirm(page, "Revoke", "Revoke the link");
  await expect(button(page, "Revoke")).toHaveCount(0);
  await other.goto(address);
  await expect(heading(other)).toHaveText("This link no longer works");

  await confirm(page, "Publish", "Publish for good");
  await expect(button(page, "Publish")).toHaveCount(0);
  expect(await showing()).toEqual(shared.map(() => true));
  await page.getByLabel("Reason for withdrawing").fill("It did <b>nothing</b>");
  await confirm(page, "Withdraw", "Withdraw it");
  await expect(button(page, "Restore the entry")).toBeVisible();
  await other.goto(board);
  await expect(other.getByRole("region", { name: "Withdrawn" })).toContainText("It did <b>nothing</b>");
  await expect(link(other.getByRole("table", { name: "Standings" }), "sealed")).toHaveCount(0);
});
