import { test as base, expect } from "@playwright/test";
import { lacksSandbox, startPortal } from "../../test/support/portal";
import { fillBoard } from "./filled-board";

/** A script that a page's policy blocks. A library may try `eval`, and go on without it. */
const BLOCKED = /^(?![^]*unsafe-eval)[^]*Content Security Policy directive[^]*script-src 'self'/;

export const startEmptyPortal = (env = {}, dataDir = undefined) =>
  startPortal({ env: { ASSAY_EXAMPLES: "false", ...env }, dataDir });

const shared = (prepare) => [
  // Playwright reads a fixture's needs from this pattern.
  // eslint-disable-next-line no-empty-pattern
  async ({}, use) => {
    const portal = await startEmptyPortal();
    try {
      await use({ ...portal, ...(await prepare(portal)) });
    } finally {
      await portal.stop();
    }
  },
  { scope: "worker", timeout: 900_000 },
];

function unlessBare(portal, use) {
  base.skip(lacksSandbox(portal));
  return use(portal);
}

/** Every test also checks that no script of the page threw, as a failed hydration does, or was blocked. */
async function watched(page, use) {
  const errors = [];
  page.on("pageerror", (error) => errors.push(`${page.url()}: ${error.message}`));
  page.on("console", (message) => {
    if (BLOCKED.test(message.text())) errors.push(`${page.url()}: ${message.text()}`);
  });
  await use(page);
  expect(errors).toEqual([]);
}

export const test = base.extend({
  /** For tests that make labs and entries of their own. */
  portal: shared(() => ({})),
  /** The same, for tests that run agents of their own. */
  sandboxed: ({ portal }, use) => unlessBare(portal, use),
  /** For tests that only read. */
  filled: ({ filledIfSandboxed }, use) => unlessBare(filledIfSandboxed, use),
  filledIfSandboxed: shared((portal) => (lacksSandbox(portal) ? {} : fillBoard(portal))),

  page: ({ page }, use) => watched(page, use),

  /** Someone else's browser. */
  other: async ({ browser }, use) => {
    const context = await browser.newContext();
    await watched(await context.newPage(), use);
    await context.close();
  },
});

export { expect };
