import { readFileSync, rmSync } from "node:fs";
import { createApi } from "../lib/client/api";
import { seedDataFolder } from "../test/support/seed";
import { tarGz } from "../lib/formats/bundle/testing/archives";
import { assay, scratchFolder } from "../test/support/portal";
import { agentFiles, zipOf } from "./support/agents";
import { expect, startEmptyPortal, test } from "./support/fixtures";
import { alert, button, link, signInAsMaintainer } from "./support/people";
import { startScriptedRunner } from "./support/scripted-runner";
import { checkTrajectory, LEAVE_TRAJECTORY } from "./support/trajectory-steps";

async function smokeRun(api, files, query = {}) {
  const submission = await api("POST /submissions", {
    archive: new Blob([zipOf(files)]),
    query: { benchmark: "starter", smoke: true, ...query },
  });
  return submission.runs[0].id;
}

async function download(page, from) {
  const [saved] = await Promise.all([page.waitForEvent("download"), from.click()]);
  return { name: saved.suggestedFilename(), text: readFileSync(await saved.path(), "utf8") };
}

const ROWS_A_CHUNK = 600;
const rows = (chunk) =>
  Array.from(
    { length: ROWS_A_CHUNK },
    (_, n) => `row ${chunk * ROWS_A_CHUNK + n} `.padEnd(99, ".") + "\n",
  ).join("");

/** The first and last row that the page holds, if all between them are there once, in order. */
async function stretchOf(log) {
  const numbers = [...(await log.textContent()).matchAll(/row (\d+) /g)].map(([, digits]) => Number(digits));
  expect(numbers.filter((number, index) => number !== numbers[0] + index)).toEqual([]);
  return [numbers[0], numbers.at(-1)];
}

test("a long run is followed through a portal restart, a pause and its end", async ({ page }) => {
  const dataDir = scratchFolder();
  await seedDataFolder(dataDir);
  let portal = await startEmptyPortal({ ASSAY_LOCAL_RUNNER: "false" }, dataDir);
  const { url, adminToken } = portal;
  const api = createApi({ url, token: adminToken });
  let runner;
  try {
    const price = { input: 1, output: 2, maxInputTokens: 1000, maxOutputTokens: 100 };
    await api("PUT /prices", { body: { id: "local/small", price } });
    const id = await smokeRun(api, agentFiles("long", "true", 'model = "local/small"'), {
      track: "research",
    });
    await signInAsMaintainer(page, portal);
    await page.goto(`${url}/runs/${id}`);
    await expect(page.getByText("No runner can take it yet")).toBeVisible();
    runner = await startScriptedRunner(url, await api("POST /runners", { body: { name: "scripted" } }), {
      providers: ["local"],
    });
    await runner.startNext();
    const log = page.getByRole("log");

    await test.step("the log opens at its end, and is read back and on without a gap", async () => {
      for (let chunk = 0; chunk < 30; chunk++) await runner.log("agent", rows(chunk));
      await page.reload();
      await expect(log).toContainText("row 17999 ");
      expect(await stretchOf(log)).toEqual([16_200, 17_999]);
      for (const first of [14_400, 12_600, 10_800]) {
        await button(log, "Load earlier lines").click();
        await expect(log).toContainText(`row ${first} `);
        await expect(log.getByText(`row ${first + 1800} `)).toBeInViewport();
      }
      expect(await stretchOf(log)).toEqual([10_800, 14_399]);
      await button(log, "Load later lines").click();
      await expect(log).toContainText("row 14400 ");
      await stretchOf(log);
      await button(page, "Bottom").click();
      await expect(page.getByText(/^Following/)).toBeVisible();
    });

    await test.step("a restart loses and doubles no line", async () => {
      await runner.log("agent", "row 18000 \nrow 18");
      await expect(log).toContainText("row 18000 ");
      const isRefresh = (address) => address.includes(`/runs/${id}?_rsc=`);
      await page.route(
        ({ href }) => isRefresh(href),
        (route) => route.abort(),
      );
      await page.waitForEvent("requestfailed", (request) => isRefresh(request.url()));
      await portal.kill("SIGKILL");
      await page.unrouteAll();
      await expect(page.getByText("The portal is not answering.").first()).toBeVisible();
      const same = { ASSAY_LOCAL_RUNNER: "false", PORT: new URL(url).port, ASSAY_ADMIN_TOKEN: adminToken };
      portal = await startEmptyPortal(same, dataDir);
      await runner.log("agent", "001 \nrow 18002 \n");
      await runner.log("network", "Refused example.org\n");
      await log.evaluate((frame) => frame.scrollIntoView());
      await expect(log.getByText("Refused example.org")).toBeInViewport();
      expect(await stretchOf(log)).toEqual([16_200, 18_002]);
      expect((await download(page, link(page, "Download"))).text.match(/^\[agent\] row \d+ /gm)).toHaveLength(
        18_003,
      );
      await page.getByLabel("Source").selectOption("Network");
      await expect(log).toHaveText("networkRefused example.org");
    });

    await test.step("what it uses shows as it goes, and a pause is resumed", async () => {
      const tokens = {
        input: 900,
        cacheRead: 12_000,
        cacheWrite: 0,
        cacheWriteHour: 0,
        output: 300,
        reasoning: 200,
      };
      const usage = { cpuSec: 1, peakMemoryMb: 1, diskMb: 1, usedSec: 600 };
      const calls = [{ sequence: 0, model: "local/small", tokens, costNanoUsd: 1.25e9, estimated: true }];
      await runner.send("run.usage", { usage, calls });
      await runner.save("checkpoint", tarGz({ "draft.md": "So far." }));
      await expect(page.getByRole("row", { name: /local\/small/ })).toContainText(/≤\s\$1\.25.*12,000/);
      await expect(page.getByRole("main")).toContainText(/10\sminof 30\smin.*\$1\.25of \$2/);
      await expect(link(page, "last checkpoint")).toBeVisible();

      const handBack = () =>
        runner.send("run.finished", {
          status: "infrastructure",
          needsLab: true,
          detail: "No credit is left.",
          timings: {},
        });
      await handBack();
      await expect(alert(page)).toContainText("No credit is left.");
      await button(page, "Resume").click();
      await runner.startNext();
      await handBack();
      const resumed = await assay(["resume", `${url}/runs/${id}`], {
        env: { ASSAY_URL: url, ASSAY_TOKEN: adminToken },
      });
      expect(resumed).toMatchObject({ status: 0, stdout: expect.stringContaining(id) });
      await runner.startNext();
      await runner.send("run.usage", {
        usage,
        agentEnd: { reason: "budget-limit", exitCode: null, durationMs: 1 },
      });
      await runner.send("run.finished", { status: "failed", detail: null, timings: {} });
      await expect(page.getByText("could have passed the budget of $2.")).toBeVisible();
      await expect(page.getByText("End of the log.")).toBeVisible();
    });
  } finally {
    await runner?.stop();
    await portal.stop();
    rmSync(dataDir, { recursive: true, force: true });
  }
});

const MARKUP = '<svg onload="document.title=1"><img src=x onerror="document.title=2"></svg>';
const WRITE_FILES = String.raw`mkdir -p notes
printf '%s\n\033[2Jcleared\n' '${MARKUP}' | tee 'notes/<b>page.html'
echo x > "$(printf 'report\342\200\256gpj.exe')"
head -c 100 /dev/zero > weights.bin
echo '// Tuned.' >> kit/run.mjs
echo 'Remember this.' > "$ASSAY_LOGS/state.txt"
${LEAVE_TRAJECTORY}`;

test("what a real agent left is read, compared and downloaded, always as text", async ({
  page,
  sandboxed: portal,
}) => {
  const api = createApi({ url: portal.url, token: portal.adminToken });
  const id = await smokeRun(api, agentFiles("writer", WRITE_FILES));
  await signInAsMaintainer(page, portal);
  await page.goto(`${portal.url}/runs/${id}`);
  await expect(page.getByText("End of the log.")).toBeVisible();
  await expect(page.getByText("The agent finished by itself.")).toBeVisible();
  await expect(page.getByRole("log")).toContainText(`${MARKUP} cleared`);

  const tree = page.getByRole("navigation", { name: "Files" });
  const viewer = page.getByRole("region", { name: "Chosen file" });
  const choose = (name) => tree.getByText(name, { exact: true }).click();
  await link(page, "Files").click();
  await expect(tree).toContainText("report⟨U+202E⟩gpj.exe");
  await choose("weights.bin");
  await expect(viewer).toContainText("It is not text.");
  await choose("notes");
  await choose("<b>page.html");
  await page.reload();
  await expect(tree.locator("[aria-current]")).toContainText("<b>page.html");
  await expect(viewer).toContainText(`${MARKUP} ⟨U+001B⟩[2Jcleared`);
  await expect(viewer.locator("svg, img, b")).toHaveCount(0);
  expect(await download(page, link(viewer, "Download"))).toEqual({
    name: "-b-page.html",
    text: `${MARKUP}\n\x1b[2Jcleared\n`,
  });
  await link(page, "ASSAY_LOGS").click();
  await choose("state.txt");
  await expect(viewer).toContainText("Remember this.");

  await link(page, "Changes").click();
  await expect(page.getByText("1 modified, 3 added, 0 removed")).toBeVisible();
  await choose("run.mjs");
  await expect(viewer).toContainText("+// Tuned.");
  expect((await download(page, link(page, "Download the patch"))).text).toContain("\n+// Tuned.\n");

  await checkTrajectory(page, `${portal.url}/runs/${id}`);
});
