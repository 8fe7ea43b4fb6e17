import { rmSync, truncateSync } from "node:fs";
import path from "node:path";
import { seedDataFolder } from "../test/support/seed";
import { lacksSandbox, ROOT, scratchFolder } from "../test/support/portal";
import { agentFiles, chooseAgent, confirmSubmission, HAND_IN_BASELINE, zipOf } from "./support/agents";
import { writeFiles } from "./support/files";
import { expect, startEmptyPortal, test } from "./support/fixtures";
import { alert, button, confirm, heading, link, startLab } from "./support/people";
import { pushSmallBenchmark } from "./support/small-benchmark";

const folderOf = (files) => writeFiles(test.info().outputPath("my-agent"), files);

async function drop(page, file) {
  await expect(button(page, "Choose a folder")).toBeEnabled();
  const { x, y } = await page.getByRole("group", { name: "Agent", exact: true }).boundingBox();
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const data = { items: [], files: [file], dragOperationsMask: 1 };
    await browser.send("Input.dispatchDragEvent", { type, x: x + 20, y: y + 20, data });
  }
}

test("a refused archive says why, and cannot be confirmed", async ({ page, sandboxed: portal }) => {
  await startLab(page, portal, "refused");
  await chooseAgent(page, zipOf({ ...agentFiles("escapes", "true"), "../outside.txt": "x" }));
  await expect(alert(page)).toContainText("../outside.txt");
  await chooseAgent(page, zipOf({ "main.sh": "true" }));
  await expect(alert(page)).toContainText("There is no agent.toml");
  await expect(page.getByRole("button", { name: /^Confirm/ })).toHaveCount(0);

  const sent = [];
  page.on("request", (request) => request.method() === "POST" && sent.push(request.url()));
  const huge = path.join(folderOf({ "huge.zip": "" }), "huge.zip");
  truncateSync(huge, 101 * 2 ** 20);
  await drop(page, huge);
  await expect(alert(page)).toContainText("huge.zip is 101 MB, over the limit of 100 MB");
  expect(sent).toEqual([]);
  rmSync(huge);

  await page.goto(`${portal.url}/account`);
  await expect(page.getByText("No submissions are here.")).toBeVisible();
});

test("a folder, chosen or dropped, has the hash of its zip and leaves its junk behind", async ({
  page,
  sandboxed: portal,
}) => {
  const files = {
    ...agentFiles("from-a-folder", HAND_IN_BASELINE),
    "notes/café.txt": "kept",
    "empty.txt": "",
  };
  const folder = folderOf({ ...files, ".DS_Store": "junk", ".git/HEAD": "junk" });
  await startLab(page, portal, "folders");
  const check = page.getByRole("region", { name: "Check" });
  await chooseAgent(page, zipOf(files));
  const hash = await check.getByText(/^[0-9a-f]{64}$/).innerText();

  for (const choose of [drop, chooseAgent]) {
    await page.reload();
    await choose(page, folder);
    await expect(check).toContainText(hash);
    await expect(check).toContainText("4 files");
  }

  await page.getByLabel("Smoke run").check();
  await expect(check).toContainText("1 run on Starter");
  await confirmSubmission(page);
  await expect(page.getByText("Finished: 1 of 1 run done (1 graded)")).toBeVisible();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    link(page, "Download the agent").click(),
  ]);
  expect(download.suggestedFilename()).toMatch(/\.tar\.gz$/);
});

test("a ready agent is submitted with a model and a pasted key, which no page shows again", async ({
  page,
  sandboxed: portal,
}) => {
  const key = "sk-pasted-0123456789abcdef";
  await startLab(page, portal, "keyed");
  await page.getByLabel("Ready agent", { exact: true }).check();
  await expect(page.getByLabel("Track")).toHaveValue("research");
  await page.getByLabel("Provider", { exact: true }).selectOption("openai");
  await page.getByLabel("Your openai key").fill(` ${key} `);
  await button(page, "Store the key").click();

  const check = page.getByRole("region", { name: "Check" });
  await expect(check).toContainText("OPENAI_API_KEY, for openai");
  await expect(check).toContainText("$2 a run, so at most $30 for 15 runs");
  await expect(check).toContainText("No runner that lists the provider openai");
  expect(await page.content()).not.toContain(key);

  await page.getByLabel("Git repository").check();
  await page.getByLabel("Address").fill("https://git.example/lab/agent");
  await page.getByLabel("Commit").fill("main");
  await page.getByLabel("Commit").press("Enter");
  await expect(alert(page)).toContainText("full hash");

  await page.getByLabel("Ready agent", { exact: true }).check();
  await confirmSubmission(page);
  await expect(heading(page)).toContainText("Researcher");
});

test("confirming again after a lost reply submits once", async ({ page, sandboxed: portal }) => {
  await startLab(page, portal, "retries");
  await page.getByLabel("Smoke run").check();
  await chooseAgent(page, zipOf(agentFiles("once", "true")));
  await page.evaluate(() => {
    const real = window.fetch;
    window.fetch = async (url, options) => {
      const response = await real(url, options);
      if (!String(url).includes("/submissions?")) return response;
      window.fetch = real;
      throw new TypeError("Failed to fetch");
    };
  });
  await button(page, "Confirm and start 1 run").click();
  await expect(alert(page)).toContainText("The portal did not answer");
  await confirmSubmission(page);
  await page.goto(`${portal.url}/account`);
  await expect(link(page, "once")).toHaveCount(1);
});

test("a private entry is hidden from a visitor until its lab publishes it", async ({
  page,
  other,
  sandboxed: portal,
}) => {
  await pushSmallBenchmark(portal, "small");
  await startLab(page, portal, "discreet", "small");
  await page.getByLabel("Private").check();
  await chooseAgent(page, zipOf(agentFiles("under-wraps", "true")));
  await confirmSubmission(page);
  const submission = page.url();
  await link(page, "See the entry").click();
  await expect(heading(page)).toHaveText("under-wraps");

  for (const address of [submission, page.url()]) expect((await other.goto(address)).status()).toBe(404);
  const board = `${portal.url}/benchmarks/small`;
  expect(await (await other.goto(board)).text()).not.toContain("under-wraps");

  await confirm(page, "Publish", "Publish for good");
  await expect(button(page, "Publish")).toHaveCount(0);
  await other.goto(board);
  await expect(link(other.getByRole("table", { name: "Standings" }), "under-wraps")).toBeVisible();
  expect((await other.goto(submission)).status()).toBe(200);
  await expect(other.getByRole("log")).toHaveCount(0);
});

test("a log is followed while its run goes on, and cancelling says what it costs", async ({
  page,
  sandboxed: portal,
}) => {
  await startLab(page, portal, "impatient");
  await chooseAgent(page, zipOf(agentFiles("slow", "seq 200000\necho 'Still thinking.'\nsleep 100")));
  await confirmSubmission(page);
  const log = page.getByRole("log");
  await expect(log).toContainText("Still thinking.");
  await expect(page.getByText(/^Following/)).toBeVisible();
  expect((await log.textContent()).length).toBeLessThan(600_000);

  await button(page, "Cancel").click();
  await expect(page.getByRole("dialog")).toContainText("count as failed");
  await button(page, "Cancel the submission").click();
  await expect(page.getByText("Cancelled: 15 of 15 runs done")).toBeVisible();
  await expect(page.getByText("Cancelled after it began.")).toBeVisible();
});

test("a submission's page says why it waits, and carries on after the portal restarts", async ({ page }) => {
  const dataDir = scratchFolder();
  await seedDataFolder(dataDir);
  let portal = await startEmptyPortal({ ASSAY_LOCAL_RUNNER: "false" }, dataDir);
  try {
    await startLab(page, portal, "patient");
    await page.getByLabel("Smoke run").check();
    await chooseAgent(page, zipOf(agentFiles("waits", HAND_IN_BASELINE)));
    await confirmSubmission(page);
    await expect(page.getByText("These runs cannot start yet")).toBeVisible();

    await portal.stop();
    await expect(page.getByText("The portal is not answering.").first()).toBeVisible();
    portal = await startEmptyPortal({ PORT: new URL(portal.url).port }, dataDir);
    test.skip(lacksSandbox(portal));
    await expect(page.getByText("Finished: 1 of 1 run done")).toBeVisible();
    await expect(page.getByRole("log")).toContainText("Handing in the baseline.");
    await expect(page.getByText("The portal is not answering.")).toHaveCount(0);
  } finally {
    await portal.stop();
    rmSync(dataDir, { recursive: true, force: true });
  }
});

test(
  "with no sandbox, a bundled agent is marked, and any other is refused with what to install",
  { tag: "@long" },
  async ({ page }) => {
    const portal = await startEmptyPortal({ ASSAY_SANDBOX: "none" });
    try {
      await startLab(page, portal, "bare");
      await chooseAgent(page, zipOf(agentFiles("own", HAND_IN_BASELINE)));
      await expect(alert(page)).toContainText(/only the bundled agents can run[^]*Install/);

      await drop(page, path.join(ROOT, "examples", "agents", "baseline"));
      await confirmSubmission(page);
      await expect(button(page, "unsandboxed")).toBeVisible();
      await page.goto(`${portal.url}/benchmarks/starter`);
      await expect(button(page.getByRole("table", { name: "Standings" }), "unsandboxed")).toBeVisible();
    } finally {
      await portal.stop();
    }
  },
);
