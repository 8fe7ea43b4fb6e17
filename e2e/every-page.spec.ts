import { readdirSync } from "node:fs";
import path from "node:path";
import { lacksSandbox, ROOT } from "../test/support/portal";
import { EVERY_LOOK, expectAccessible, PHONE } from "./support/accessible";
import { fillPortal } from "./support/busy-portal";
import { expect, startEmptyPortal, test } from "./support/fixtures";
import { signInAsMaintainer } from "./support/people";
import { open, VISITS, visitsOf } from "./support/visits";

test("the sweep has visits for every page, and for none that is gone", () => {
  const pages = readdirSync(path.join(ROOT, "app"), { recursive: true })
    .filter((file) => /(^|\/)(page|not-found|error)\.tsx$|^embed\/.*route\.ts$/.test(file))
    .map((file) => `/${file}`.replace(/\/?(page\.tsx|route\.ts|\.tsx)$/, "") || "/");
  expect(Object.keys(VISITS).sort()).toEqual(pages.sort());
});

// One test, as Playwright would fill a new portal after each that failed.
test(
  "no page has a serious violation or scrolls sideways, in either theme",
  { tag: "@long" },
  async ({ page }) => {
    test.setTimeout(3_600_000);
    const portal = await startEmptyPortal();
    try {
      test.skip(lacksSandbox(portal));
      const context = page.context();
      const scene = await fillPortal(portal, page);
      const cookies = { visitor: [], member: await context.cookies() };
      await context.clearCookies();
      await signInAsMaintainer(page, portal);
      cookies.maintainer = await context.cookies();

      const failures = [];
      for (const visit of visitsOf(scene)) {
        const name = `${visit.address} as a ${visit.as}`;
        await test
          .step(name, async () => {
            await context.clearCookies();
            await context.addCookies(cookies[visit.as]);
            await page.setViewportSize(PHONE);
            await open(page, portal.url, visit);
            await expectAccessible(page, EVERY_LOOK);
          })
          .catch(({ message }) => failures.push(`${name}: ${message}`));
      }
      expect(failures, failures.join("\n\n")).toHaveLength(0);
    } finally {
      await portal.stop();
    }
  },
);
