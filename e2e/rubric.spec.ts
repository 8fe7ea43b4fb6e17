import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createApi } from "../lib/client/api";
import { assay, ROOT } from "../test/support/portal";
import { expectNoViolations } from "./support/accessible";
import { agentFiles, zipOf } from "./support/agents";
import { expect, test } from "./support/fixtures";
import { button, link, signInAsMaintainer } from "./support/people";
import { holdRefreshes } from "./support/refreshes";
import { startScriptedRunner } from "./support/scripted-runner";

const MODEL = "scripted/judge";
const leaf = (requirements) => ({
  requirements,
  weight: 1,
  task_category: "Code Development",
  sub_tasks: [],
});
const part = (requirements, sub_tasks) => ({ requirements, weight: 1, sub_tasks });

// The long part carries no weight, so two leaves decide the score.
const RUBRIC = part("All", [
  part("The method", [leaf("It <b>sorts</b>"), leaf("It merges")]),
  {
    ...part(
      "The extras",
      Array.from({ length: 2000 }, (_, n) => leaf(`Extra ${n + 1}`)),
    ),
    weight: 0,
  },
]);

test("a rubric of 2,000 leaves is explored while it is judged, and a leaf is overridden", async ({
  page,
  portal,
}) => {
  const { url, adminToken } = portal;
  const api = createApi({ url, token: adminToken });
  const dir = test.info().outputPath("explored");
  cpSync(path.join(ROOT, "examples", "benchmarks", "rubric"), dir, { recursive: true });
  writeFileSync(path.join(dir, "tasks", "running-variance", "tests", "rubric.json"), JSON.stringify(RUBRIC));
  await api("PUT /prices", {
    body: { id: MODEL, price: { input: 0, output: 0, maxInputTokens: 9000, maxOutputTokens: 900 } },
  });
  const pushed = await assay(["benchmark", "push", dir, "--judge", MODEL], {
    env: { ASSAY_URL: url, ASSAY_TOKEN: adminToken },
  });
  expect(pushed.status, pushed.stderr).toBe(0);

  const archive = new Blob([zipOf(agentFiles("judged", "true"))]);
  const submission = await api("POST /submissions", {
    archive,
    query: { benchmark: "explored", private: true },
  });
  const [{ id }] = submission.runs;
  const registered = await api("POST /runners", { body: { name: "judging" } });
  const runner = await startScriptedRunner(url, registered, { protocol: 3, providers: ["scripted"] });
  try {
    await runner.startNext();
    const judge = { role: "judge", model: MODEL, prompt: "a".repeat(64) };
    const evidence = [{ file: "sort.py", line: 2, quote: "return sorted(rows)" }];
    const found = (key, grade, problem, reason) =>
      runner.send("run.found", {
        finding: { kind: "leaf", key, grade, problem, reason, judge, evidence, files: [] },
      });
    await found("1.1", 1, null, "It calls <script>sorted</script>.");
    await found("1.2", null, "timed-out", "No reply.");

    await signInAsMaintainer(page, portal);
    await page.goto(`${url}/runs/${id}/rubric?node=1.1`);
    const [tree, panel] = [page.getByRole("tree"), page.getByRole("region", { name: "Chosen requirement" })];
    const incomplete = page.getByRole("status").filter({ hasText: "Grading incomplete" });
    await expect(incomplete).toContainText("50.0% to 100.0%");
    await expect(panel).toContainText(
      /It <b>sorts<\/b>.*model’s judgment.*<script>sorted.*return sorted\(rows\)/,
    );
    await expect(link(panel, "sort.py")).toHaveAttribute(
      "href",
      /files\?of=workspace&path=submission%2Fsort.py&line=\d+$/,
    );

    for (const key of ["End", "ArrowRight", "End", "Enter"]) await tree.press(key);
    await expect(panel).toContainText("Extra 2000");
    await expect(tree.getByRole("treeitem", { selected: true })).toBeInViewport();
    expect(await tree.getByRole("treeitem").count()).toBeLessThan(50);
    await expect(page).toHaveURL(/node=2\.2000$/);

    // All of this happens during one of the page's own refreshes, and must not load it again.
    await page.evaluate(() => (window.sameDocument = true));
    const { asked, answer } = await holdRefreshes(page);
    await page.getByLabel("Grade", { exact: true }).selectOption("ungraded");
    await asked;
    await page.getByRole("searchbox").fill("method");
    await expect(tree.getByRole("treeitem")).toHaveText([/The method/, /It merges/]);
    await tree.getByText("It merges").click();
    await panel.getByLabel("Reason").fill("There is no merge step.");
    await panel.getByLabel("New grade").selectOption("0");
    const methods = [];
    page.on("request", (request) => methods.push(request.method()));
    await button(panel, "Override").click();
    await page.evaluate(() => fetch("/healthz"));
    expect(methods, "the action waits for the refresh").not.toContain("POST");
    answer();
    await expect(panel).toContainText(/did not answer in time.*Not met.*There is no merge step/);
    expect(await page.evaluate(() => window.sameDocument)).toBe(true);
    await expect(incomplete).toHaveCount(0);
    await runner.send("run.finished", {
      status: "infrastructure",
      detail: "Grading incomplete.",
      timings: {},
    });

    await page.getByLabel("Grade", { exact: true }).selectOption("overridden");
    await expect(tree.getByRole("treeitem")).toHaveText([/50\.0%/, /Not met.*overridden/]);
    await expectNoViolations(page);
    const [saved] = await Promise.all([page.waitForEvent("download"), link(page, "Download").click()]);
    expect(JSON.parse(readFileSync(await saved.path(), "utf8")).score).toBe(0.5);
    expect(await api("GET /runs/{id}", { params: { id } })).toMatchObject({ status: "graded", score: 0.5 });

    await link(page, "Overview").click();
    await expect(page.getByRole("table", { name: "Sub-tasks and metrics" })).toContainText("50.0%");
    await expect(page.getByRole("definition").first()).toHaveText("50.0%");
    await page.goto(`${url}/submissions/${submission.id}`);
    await expect(page.getByRole("list", { name: "Runs by task" })).toContainText("50.0%");
  } finally {
    await runner.stop();
    await api("DELETE /runners/{id}", { params: { id: registered.id } });
  }
});
