import { readFileSync } from "node:fs";
import { createApi } from "../lib/client/api";
import { assay } from "../test/support/portal";
import { expectAccessible } from "./support/accessible";
import { agentFiles, zipOf } from "./support/agents";
import { expect, test } from "./support/fixtures";
import { button, link, signInAsMaintainer, startLab } from "./support/people";

const CHEAT = readFileSync("examples/cheats/agents/picked-seeds/main.sh", "utf8");
const REASON = "It kept its <b>luckiest</b> seed.";

async function state(page, title, text, submit) {
  await page.getByText(title, { exact: true }).click();
  const form = page.getByRole("form", { name: title });
  await form.getByRole("textbox").fill(text);
  await button(form, submit).click();
}

test("a flagged run is disqualified, its lab replies, and it is reinstated and audited", async ({
  page,
  other,
  sandboxed: portal,
}) => {
  const { url, adminToken } = portal;
  const env = { ASSAY_URL: url, ASSAY_TOKEN: adminToken };
  expect(await assay(["benchmark", "push", "examples/cheats/cheatable"], { env })).toMatchObject({
    status: 0,
  });
  await startLab(other, portal, "doubted");
  const submitted = await other.request.post(`${url}/api/v1/submissions?benchmark=cheatable`, {
    headers: { origin: url },
    data: zipOf(agentFiles("picker", CHEAT)),
  });
  const { entry, runs } = await submitted.json();
  const params = { id: runs[0].id };
  const api = createApi({ url, token: adminToken });
  await expect
    .poll(async () => (await api("GET /runs/{id}/review", { params })).scan, { timeout: 120_000 })
    .not.toBeNull();

  await signInAsMaintainer(page, portal);
  await page.goto(`${url}/maintainers/review?benchmark=cheatable`);
  const queued = page.getByRole("listitem").filter({ hasText: "picker on two-clouds" });
  await expect(queued).toContainText(/sets the score.*Picked seeds/);
  await expectAccessible(page);
  await link(queued, "The agent log").first().click();
  await expect(page.locator("#cited")).toContainText(/seed \d accuracy/);

  await link(page, "Review").click();
  await state(page, "Disqualify the run", REASON, "Disqualify");
  await expect(page.getByText("Confirmed: picked seeds.")).toBeVisible();
  await expect(page.getByRole("region", { name: "Rulings and audits" })).toBeFocused();

  await other.goto(`${url}/runs/${params.id}`);
  await expect(other.getByText(REASON)).toBeVisible();
  await link(other, "See the ruling, and reply").click();
  await expect(other.getByRole("article")).toContainText(/seed \d accuracy/);
  await state(other, "Reply for your lab", "That was a test of variance.", "Reply");
  await expect(other.getByText("The lab replied")).toBeVisible();

  await page.goto(`${url}/benchmarks/cheatable`);
  await expect(button(page, "1 disqualified")).toBeVisible();
  await page.goto(`${url}/maintainers/review?list=replies`);
  await link(page, "picker on two-clouds, run 1").click();
  await expect(page.getByText("That was a test of variance.")).toBeVisible();
  await expectAccessible(page);
  await state(page, "Reinstate the run", "The task allowed it.", "Reinstate");
  await expect(page.getByText("Reinstated", { exact: true })).toBeVisible();
  await page.getByRole("checkbox", { name: /^Impatience/ }).check();
  await button(page, "Save the tags").click();
  await expect(button(page, "Mark as not read")).toBeVisible();

  await page.goto(`${url}/entries/${entry.id}`);
  await state(page, "Mark the entry as audited", "Ran it again.", "Mark as audited");
  await expect(page.getByText("1 of its 1 result audited")).toBeVisible();
  await page.goto(`${url}/benchmarks/cheatable`);
  await expect(button(page, "audited")).toBeVisible();
  await expect(page.getByRole("row", { name: /^Impatience/ })).toContainText("1 of 1");
});
