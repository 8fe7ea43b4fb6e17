import { defineConfig } from "@playwright/test";
import base from "../../playwright.config";

export default defineConfig({
  ...base,
  testDir: ".",
  testMatch: "*.spec.ts",
  // The certificate is the test's own.
  use: { ...base.use, ignoreHTTPSErrors: true },
});
