import { chromium } from "@playwright/test";
import { findBrowser } from "../scripts/programs.mjs";
import { millisecondsOf } from "./board-page-probes";

/** Each time runs until the result is in the page, and includes the driver's own round trips. */
export async function timeExplorer(runUrl: string): Promise<string[][]> {
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const page = await browser.newPage();
    const tree = page.getByRole("tree");
    const rows: string[][] = [];
    async function timed(what: string, act: () => Promise<unknown>, shows: string) {
      const ms = await millisecondsOf(() =>
        act().then(() => page.locator(shows).first().waitFor({ state: "attached" })),
      );
      rows.push([`Browser: ${what}`, `${ms.toFixed(0)} ms`, ""]);
      return ms;
    }
    // The first visits load the server's code.
    for (const part of ["", "/rubric"]) await page.goto(runUrl + part);
    const plain = await timed("the run's overview", () => page.goto(runUrl), "h1");
    const open = await timed("open the explorer", () => page.goto(`${runUrl}/rubric`), "[role=treeitem]");
    await timed(
      "open every node",
      () => page.getByText("Open all").dispatchEvent("click"),
      "[aria-level='3']",
    );
    await timed(
      "go to the last leaf and read it",
      () => tree.press("End").then(() => tree.press("Enter")),
      "h4",
    );
    await timed(
      "filter by a word",
      () => page.getByRole("searchbox").fill("loss"),
      "[role=status]:has-text(' of ')",
    );
    return [...rows, ["Opening it, as a multiple of the overview", (open / plain).toFixed(1), ""]];
  } finally {
    await browser.close();
  }
}
