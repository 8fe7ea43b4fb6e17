import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/programs.mjs";

const STEP_MS = 120_000;

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  retries: 0,
  forbidOnly: true,
  reporter: "list",
  // These only end a test that hangs; no test asserts a speed.
  timeout: 360_000,
  expect: { timeout: STEP_MS },
  use: {
    actionTimeout: STEP_MS,
    navigationTimeout: STEP_MS,
    screenshot: "only-on-failure",
    // With no GPU, a pulsing mark keeps a core busy.
    reducedMotion: "reduce",
    launchOptions: {
      // With none on the PATH, Playwright uses its own.
      executablePath: findBrowser(),
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-domain-reliability",
        "--disable-sync",
        "--no-pings",
        // Whatever those leave on finds no host.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ],
    },
  },
});
