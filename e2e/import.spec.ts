import { readFileSync } from "node:fs";
import { expectNoViolations } from "./support/accessible";
import { writeFiles } from "./support/files";
import { expect, test } from "./support/fixtures";
import {
  addLab,
  alert,
  button,
  chooseFiles,
  createLab,
  heading,
  link,
  signInAsMaintainer,
  signInByConsole,
} from "./support/people";

const KEY = `sk-proj-${"Zq8x".repeat(12)}`;
const preview = (page) => page.getByRole("region", { name: "Preview" });
const csv = (name, ...lines) => ({ name, mimeType: "text/csv", buffer: Buffer.from(lines.join("\n")) });

function harborJob(rewards) {
  const job = test.info().outputPath("monday");
  for (const [task, reward] of Object.entries(rewards)) {
    const trial = {
      ...{ id: `id-${task}`, task_name: `acme/${task}`, trial_name: `${task}__1` },
      agent_info: { name: "scout", version: "1" },
      config: { agent: { env: { OPENAI_API_KEY: KEY } }, trials_dir: "/home/hana/jobs" },
      verifier_result: { rewards: { reward } },
    };
    const tests = [{ name: `test_${task}`, status: reward ? "passed" : "failed" }];
    writeFiles(`${job}/${trial.trial_name}`, {
      "result.json": trial,
      "verifier/ctrf.json": { results: { tests } },
    });
  }
  return job;
}

test("a maintainer makes a benchmark from a table, and a lab adds a Harbor job to it", async ({
  page,
  other,
  portal,
}) => {
  await signInAsMaintainer(page, portal);
  await addLab(page, portal, "Curators");
  await page.goto(`${portal.url}/import`);
  const header = "entry,task,run,score,claimed";
  await chooseFiles(page, "Choose files", csv("runs.csv", header, "Bold,Sort,1,high,"));
  await expect(alert(page)).toContainText("line 2");

  await chooseFiles(page, "Choose files", csv("runs.csv", header, "Bold,Sort,1,2,9", "Bold,Search,1,6,9"));
  await page
    .getByLabel("Benchmark", { exact: true })
    .selectOption({ label: "A new one, from these results" });
  await page.getByLabel("Name", { exact: true }).fill("Field notes");
  await expect(preview(page).getByRole("row", { name: /Bold/ })).toContainText(
    "9.000, recomputed 4.000 (−5.000)",
  );
  await page
    .getByLabel("Reference table")
    .setInputFiles(csv("r.csv", "task,reference", "Sort,10", "Search,10"));
  await expect(preview(page).getByRole("row", { name: /Bold/ })).toContainText("0.400");
  await expectNoViolations(page);
  await button(page, "Confirm and import 2 runs").click();
  await expect(heading(page)).toHaveText("Bold");
  await page.goto(`${portal.url}/benchmarks/field-notes`);
  await expect(link(page, "Bold").first()).toBeVisible();

  const sent = [];
  other.on("request", (request) => request.url().includes("/imports") && sent.push(request.postData()));
  await other.goto(`${portal.url}/import?benchmark=field-notes`);
  await signInByConsole(other, portal, "owner@importers.test");
  await createLab(other, "Importers");
  await expect(other.getByLabel("Benchmark", { exact: true })).toHaveValue("field-notes");
  await expect(other.getByRole("option", { name: /A new one/ })).toHaveCount(0);
  const [blank] = await Promise.all([
    other.waitForEvent("download"),
    button(other, "Download a table to fill in").click(),
  ]);
  const filled = readFileSync(await blank.path(), "utf8").replace(/,$/gm, ",5");
  await chooseFiles(other, "Choose files", csv("filled.csv", filled));
  await expect(preview(other).getByRole("row", { name: /My agent/ })).toContainText("0.500");
  await other.getByLabel("Private").check();
  await chooseFiles(other, "Choose a folder", harborJob({ sort: 1, search: 0 }));
  await expect(preview(other)).toContainText("A Harbor job");
  await button(other, "Confirm and import 2 runs").click();
  await expect(heading(other)).toHaveText("scout");
  expect(sent.join()).toContain("acme/sort");
  expect(sent.join()).not.toMatch(/Zq8x|hana/);

  await other.goto(`${portal.url}/import`);
  await expect(link(other, "scout")).toBeVisible();
  await link(other, "your lab’s page").click();
  await expect(other.getByRole("region", { name: "Imports" })).toContainText(/Field notes.*2 runs/);
});
