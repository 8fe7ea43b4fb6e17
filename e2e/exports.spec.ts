import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createApi } from "../lib/client/api";
import { readCsv } from "../lib/exports/testing/read";
import { entry, table } from "../lib/services/imports/testing/results";
import { assay } from "../test/support/portal";
import { expectNoViolations } from "./support/accessible";
import { expect, test } from "./support/fixtures";
import { button, heading, link, signInByConsole } from "./support/people";

const runsAbout = (level) =>
  Object.fromEntries([..."abcde"].map((task, t) => [task, [0, 1, 2].map((r) => level + (t + r) / 70)]));

async function addBoard({ url, adminToken }, slug) {
  const results = table(
    entry("leader", runsAbout(0.7)),
    entry("scout north", runsAbout(0.5)),
    entry("scout süd", runsAbout(0.3)),
  );
  const body = { benchmark: slug, results, create: { name: "Field <trial>" } };
  await createApi({ url, token: adminToken })("POST /imports", { body });
}

async function save(page, format) {
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, format).click()]);
  return download.path();
}

test("field case 10: signed out, a filtered board is exported, and embedded in another site", async ({
  page,
  portal,
}) => {
  await addBoard(portal, "taken-away");
  await page.goto(`${portal.url}/benchmarks/taken-away?order=asc`);
  await page.getByText("Show this board on another site").click();
  const snippet = page.getByRole("figure", { name: "Board, in HTML" });
  await expect(button(snippet, "Copy")).toBeEnabled();
  await page.getByRole("searchbox").fill("scout");
  await expect(link(page, "CSV")).toHaveAttribute("href", /q=scout/);
  const rows = readCsv(readFileSync(await save(page, "CSV")));
  expect(rows.map((row) => row.entry)).toEqual(["scout süd", "scout north"]);

  const api = `${portal.url}/api/v1/benchmarks/taken-away`;
  const html = `${await snippet.locator("code").textContent()}<img alt="badge" src="${api}/badge.svg">`;
  const site = createServer((_, response) => response.setHeader("content-type", "text/html").end(html));
  await once(site.listen(0, "127.0.0.1"), "listening");
  try {
    await page.goto(`http://127.0.0.1:${site.address().port}`);
    const frame = page.getByTitle("Field <trial> leaderboard").contentFrame();
    await expect(frame.getByRole("rowheader").getByRole("link")).toHaveText(["scout süd", "scout north"]);
    await expect(page.getByAltText("badge")).toHaveJSProperty("naturalHeight", 20);
    const read = await page.evaluate(async (url) => (await fetch(url)).json(), `${api}/leaderboard`);
    expect(read.entries).toHaveLength(3);
    const [opened] = await Promise.all([page.waitForEvent("popup"), link(frame, "scout north").click()]);
    await expect(heading(opened)).toHaveText("scout north");
  } finally {
    site.close().closeAllConnections();
  }

  const policy = async (url) => (await page.request.get(url)).headers()["content-security-policy"];
  for (const path of ["/", "/benchmarks/taken-away", "/account", "/embed/taken-away/more"])
    expect(await policy(portal.url + path), path).toContain("frame-ancestors 'none'");
  expect(await policy(`${api}/leaderboard.svg`)).toContain("default-src 'none'");
  await page.goto(`${portal.url}/embed/taken-away?theme=dark`);
  await expectNoViolations(page);
});

test("a view is frozen after signing in, and anyone downloads and verifies it", async ({
  page,
  other,
  portal,
}) => {
  await addBoard(portal, "cited");
  await page.goto(`${portal.url}/benchmarks/cited?stat=median`);
  await link(page, "Cite a snapshot").click();
  await button(page, "Make a snapshot").click();
  await signInByConsole(page, portal, "author@cited.test");
  await button(page, "Make a snapshot").click();
  await expect(heading(page)).toHaveText("Snapshot of Field <trial>");
  const address = page.url();
  const id = address.split("/").at(-1);

  await other.goto(`${portal.url}/benchmarks/cited/snapshots`);
  await link(other, id.slice(0, 8)).click();
  await expect(other.getByRole("columnheader", { name: /^Median/ })).toBeVisible();
  await expect(other.getByRole("figure", { name: "Citation" })).toContainText(
    /Median on 5 tasks”, edition 1, snapshot of \d{4}-/,
  );
  await expect(other.getByRole("figure", { name: "BibTeX" })).toContainText(`\\url{${address}}`);
  await expectNoViolations(other);
  const { status, stdout } = await assay(["verify", await save(other, "JSON"), "--id", address]);
  expect(stdout).toContain(`Verified: snapshot ${id}`);
  expect(status).toBe(0);
});
