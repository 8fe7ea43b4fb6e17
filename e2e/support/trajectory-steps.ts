import { expect } from "@playwright/test";

const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';

const WRITE = `
const steps = Array.from({ length: 120 }, (_, n) => ({
  step_id: n + 1,
  source: n === 0 ? "user" : "agent",
  message: n === 0 ? ${JSON.stringify(MARKUP)} : "Turn " + (n + 1),
  ...(n === 76 && {
    tool_calls: [{ tool_call_id: "a", function_name: "shell", arguments: { command: "cat train.log" } }],
    observation: { results: [{ source_call_id: "a", content: "epoch\\n".repeat(900) + "Loss (final) 0.25" }] },
  }),
}));
const file = { schema_version: "ATIF-v1.7", agent: { name: "probe", version: "1" }, steps };
require("fs").writeFileSync(process.env.ASSAY_LOGS + "/trajectory.json", JSON.stringify(file));`;

/** Shell lines for an agent: they leave the trajectory that `checkTrajectory` expects. */
export const LEAVE_TRAJECTORY = `node - <<'END'${WRITE}\nEND`;

/** For a finished run, with its lab signed in. */
export async function checkTrajectory(page, runUrl) {
  const step = (number) => page.getByRole("article", { name: `Step ${number}`, exact: true });
  await page.goto(`${runUrl}/trajectory?account=agent-1`);
  await expect(page.getByText("Nothing in it has been checked.")).toBeVisible();
  await expect(page.getByRole("article")).toHaveCount(50);
  await expect(step(1)).toContainText(MARKUP);
  await expect(step(1).locator("img, b")).toHaveCount(0);

  await page.getByRole("searchbox", { name: "Text" }).fill("loss (FINAL)");
  await page.getByRole("button", { name: "Search" }).click();
  await expect(page).toHaveURL(/q=loss/);
  await expect(page.getByRole("article")).toHaveCount(1);
  await expect(step(77).locator("mark")).toHaveText("Loss (final)");

  await step(77).getByRole("link", { name: "Step 77" }).click();
  await expect(page.getByText("Steps 51 to 100 of 120")).toBeVisible();
  await page.goto(page.url().split("#")[0]);
  await expect(step(77)).toBeInViewport();
  await expect(step(77)).not.toContainText("Loss (final)");
  await step(77).getByRole("button", { name: "Show more" }).click();
  await expect(step(77)).toContainText("Loss (final) 0.25");
}
