import { createApi } from "../lib/client/api";
import { agentFiles, zipOf } from "./support/agents";
import { FAULT, startFaultyRunner } from "./support/faulty-runner";
import { expect, startEmptyPortal, test } from "./support/fixtures";
import { button, confirm, link, signInAsMaintainer } from "./support/people";

let portal, api, runner;

test.beforeAll(async () => {
  portal = await startEmptyPortal({ ASSAY_LOCAL_RUNNER: "false" });
  api = createApi({ url: portal.url, token: portal.adminToken });
  runner = await startFaultyRunner(portal.url, await api("POST /runners", { body: { name: "faulty" } }));
});

test.afterAll(async () => {
  await runner?.stop();
  await portal?.stop();
});

const smokeRun = (name) =>
  api("POST /submissions", {
    archive: new Blob([zipOf(agentFiles(name, "true"))]),
    query: { benchmark: "starter", smoke: true },
  });

test("a run is held after three faults of the portal's, until a maintainer releases it", async ({ page }) => {
  const { runs } = await smokeRun("unlucky");
  await signInAsMaintainer(page, portal);
  await page.goto(`${portal.url}/runs/${runs[0].id}`);
  await expect(button(page, "Held")).toBeVisible();
  const attempts = page.getByRole("region", { name: "Attempts" }).getByRole("article");
  await expect(attempts).toContainText([FAULT, FAULT, FAULT]);
  await expect(attempts.first()).toContainText("run.requested answered 202");
  await expect(page.getByText("This run wrote no log.")).toBeVisible();

  await link(page, "Maintainers").click();
  await expect(page.getByText("1 of 1 runner online.")).toBeVisible();
  await link(page, "Held runs to release 1").click();
  await page.getByRole("link", { name: /^unlucky on/ }).click();

  runner.mend();
  await button(page, "Release").click();
  await expect(page.getByRole("heading", { name: "Attempt 4: Under way" })).toBeVisible();
  await expect(page.getByText("Output appears here")).toBeVisible();
  await expect(button(page, "Release")).toHaveCount(0);
});

test("a lab's submissions are paged, and smoke runs leave the board empty", async ({ page }) => {
  const { lab } = await smokeRun("agent-0");
  for (let number = 1; number <= 10; number++) await smokeRun(`agent-${number}`);
  await signInAsMaintainer(page, portal);
  await page.goto(`${portal.url}/labs/${lab.slug}`);
  await expect(page.getByRole("link", { name: /^agent-/ })).toHaveCount(10);
  await link(page, "Older").click();
  await expect(page.getByRole("link", { name: /^agent-/ })).toHaveText(["agent-0"]);
  await link(page, "Newer").click();
  await expect(link(page, "agent-10")).toBeVisible();

  await page.goto(`${portal.url}/benchmarks/starter`);
  await expect(page.getByText("No agent is on this board yet.")).toBeVisible();
  await expect(link(page, "Submit the first agent")).toBeVisible();
});

test("a maintainer drains, redelivers, registers, rotates and revokes, and sets a quota", async ({
  page,
}) => {
  await smokeRun("waiting");
  await signInAsMaintainer(page, portal);
  await page.goto(`${portal.url}/maintainers/runners`);
  const card = (name) => page.getByRole("article", { name });
  await expect(card("faulty")).toContainText(FAULT);
  await button(card("faulty"), "Drain").click();
  await expect(button(card("faulty"), "Give it work again")).toBeVisible();

  await page.getByLabel("Name of a new runner").fill("<b>spare</b>");
  await button(page, "Register").click();
  const settings = page.getByRole("figure", { name: "Settings" });
  const [first] = /whsec_\S+/.exec(await settings.innerText());
  await confirm(card("<b>spare</b>"), "Rotate the secret", "Make a new secret");
  await expect(card("<b>spare</b>")).toContainText("ASSAY_RUNNER_SECRET=whsec_");
  await expect(settings).not.toContainText(first);
  await confirm(card("<b>spare</b>"), "Revoke", "Revoke the runner");
  await expect(card("<b>spare</b>")).toHaveCount(0);

  await link(page, "Queue").press("Enter");
  await expect(page.getByRole("table", { name: /being drained/ })).toContainText("waiting on");
  await expect(link(page, "Queue")).toBeFocused();

  await link(page, "Deliveries").click();
  await button(page, "Redeliver").click();
  await expect(page.getByText("2 tries. The runner answered 202.")).toBeVisible();

  await link(page, "Labs").click();
  await page.getByLabel("Default hours").fill("12");
  await button(page, "Set the default").click();
  await expect.poll(async () => (await api("GET /quotas", {})).defaultHours).toBe(12);
});
