import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/programs.mjs";

export default defineConfig({
  testDir: "e2e",
  workers: 1,
  retries: 0,
  forbidOnly: true,
  reporter: "list",
  // These only end a test that hangs; no test asserts a speed.
  timeout: 600_000,
  expect: { timeout: 120_000 },
  use: {
    screenshot: "only-on-failure",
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
