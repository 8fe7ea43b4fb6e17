import { paperFolder, review } from "../lib/formats/results/testing/folders";
import { expectNoViolations } from "./support/accessible";
import { writeFiles } from "./support/files";
import { expect, test } from "./support/fixtures";
import { addLab, button, chooseFiles, heading, signInAsMaintainer } from "./support/people";

const MARKDOWN = `# Sorting, again

It took **0.42 s**. <script>document.title = "taken"</script> ![plot](https://example.org/spy.png)
`;

test("a folder of papers is imported, read beside its reviews, and audited", async ({
  page,
  other,
  portal,
}) => {
  const files = paperFolder(
    "papers/scribe/causal_learning_trial1",
    [review("Al", 6), review("Bo", 2), review("Cy", null, { scores: {} })],
    { "paper.tex": undefined, "paper.md": MARKDOWN, "idea.json": { title: "Sorting, again" } },
  );
  writeFiles(test.info().outputPath(), files);
  await signInAsMaintainer(page, portal);
  await addLab(page, portal, "Readers");
  await page.goto(`${portal.url}/import`);
  await chooseFiles(page, "Choose a folder", test.info().outputPath("papers"));
  await page.getByLabel("Benchmark", { exact: true }).selectOption("researcharena");
  const imported = page.waitForResponse("**/api/v1/imports");
  await button(page, "Confirm and import 1 run").click();
  const [{ id }] = (await (await imported).json()).entries;

  await page.goto(`${portal.url}/entries/${id}/tasks/causal-learning`);
  await page.locator('a[href$="/paper?run=1"]').first().click();
  await expect(heading(page)).toHaveText("Sorting, again");
  const paper = page.getByRole("region", { name: "Paper", exact: true });
  await expect(paper.locator("strong")).toHaveText("0.42 s");
  await expect(paper).toContainText("<script>");
  await expect(paper.locator("img, script")).toHaveCount(0);
  await expect(page.getByRole("article", { name: "Al", exact: true })).toContainText(
    /model’s judgment.*6 \/ 10/,
  );
  await expect(page.getByRole("article", { name: "Cy", exact: true })).toContainText("No answer");

  await page.getByLabel("Underpowered").check();
  await page.getByLabel("Note", { exact: true }).fill("One seed for each claim.");
  await button(page, "Record the audit").click();
  await expect(page.getByRole("article", { name: "Newest audit" })).toContainText("Underpowered");
  await expectNoViolations(page);

  await other.goto(page.url());
  await expect(other.getByRole("article", { name: "Newest audit" })).toContainText(
    /One seed.*A person’s finding/,
  );
  await expect(other.getByRole("form")).toHaveCount(0);
});
