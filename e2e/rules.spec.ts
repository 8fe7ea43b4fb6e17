import { createApi } from "../lib/client/api";
import { expectAccessible } from "./support/accessible";
import { agentFiles, zipOf } from "./support/agents";
import { expect, startEmptyPortal, test } from "./support/fixtures";
import { alert, button, heading, link, signInAsMaintainer } from "./support/people";

let portal;

test.beforeAll(async () => (portal = await startEmptyPortal({ ASSAY_LOCAL_RUNNER: "false" })));
test.afterAll(() => portal?.stop());

// Neither UTC nor the deadline's zone, so that a time read as the browser's own would show.
test.use({ timezoneId: "Asia/Tokyo" });

test("field case 27: a closing time set by form keeps its zone, and is in both logs", async ({
  page,
  other,
}) => {
  const api = createApi({ url: portal.url, token: portal.adminToken });
  const closing = "2026-10-02 00:00 UTC−03:00 (2026-10-02 03:00 UTC)";
  // Cached now, so that the changes below must renew it.
  await other.goto(`${portal.url}/benchmarks/starter/changes`);
  await expect(other.getByText("It has no deadline")).toBeVisible();

  await signInAsMaintainer(page, portal);
  await page.goto(`${portal.url}/maintainers/rules`);
  await link(page, "Starter").click();
  await button(page, "New track").click();
  await page.getByLabel("Name", { exact: true }).fill("One GPU");
  await page.getByLabel("Slug").fill("one-gpu");
  await page.getByLabel("Minutes a run").fill("720");
  await page.getByLabel("GPUs").fill("1");
  await expectAccessible(page);
  await button(page, "Add the track").click();
  const track = page.getByRole("listitem").filter({ hasText: "One GPU" });
  await expect(track).toContainText("12 h a run, 1 CPU, 1 GPU");
  await button(track, "Close").click();
  await expect(button(track, "Reopen")).toBeVisible();
  const archive = new Blob([zipOf(agentFiles("late", "true"))]);
  await expect(
    api("POST /submissions", { archive, query: { benchmark: "starter", track: "one-gpu" } }),
  ).rejects.toThrow(/is closed/);

  await page.getByLabel("Opens", { exact: true }).fill("2026-10-02T03:00");
  await page.getByLabel("Closes", { exact: true }).fill("2026-10-02T00:00");
  await page.getByLabel("Closes: zone").selectOption("UTC−03:00");
  await button(page, "Save the rules").click();
  await expect(alert(page)).toContainText("must be after the opening time");
  await page.getByLabel("Opens", { exact: true }).fill("");
  await button(page, "Save the rules").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  const { closesAt } = await api("GET /benchmarks/{slug}/rules", { params: { slug: "starter" } });
  expect(closesAt).toBe("2026-10-02T00:00:00-03:00");

  await page.goto(`${portal.url}/maintainers/audit`);
  await page.getByLabel("Kind").selectOption("rules");
  await button(page, "Filter").click();
  await expect(page.getByRole("main").getByRole("listitem")).toContainText([
    `set the closing time to ${closing}`,
  ]);
  await expectAccessible(page);

  await other.goto(`${portal.url}/benchmarks/starter`);
  await expect(other.getByText(`Closing time: ${closing}. Closed track: One GPU.`)).toBeVisible();
  await link(other, "History").click();
  await expect(
    other.getByRole("region", { name: "What changed this board" }).getByRole("listitem"),
  ).toContainText([
    `A maintainer set the closing time to ${closing}.`,
    "A maintainer closed the track “one-gpu”",
    "A maintainer added the track “one-gpu” (12 h, $0, 1 GPU).",
  ]);
  await expectAccessible(other);
  await link(other, "The portal pinned edition 1.").click();
  await expect(heading(other)).toHaveText("Starter, edition 1");
});
