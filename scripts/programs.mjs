import { onPath, run, tool } from "./steps.mjs";

/** The headless shell comes first: it opens no window for each test, and so takes far less CPU. */
export const findBrowser = () =>
  ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].map(onPath).find(Boolean);

/**
 * Gets the programs that the tests drive. As root on Debian they come from its packages. Otherwise nothing is
 * installed outside the user's own folders: Playwright fetches a browser, and tests that need a missing
 * sandbox say that they are skipped.
 */
export function installTestPrograms() {
  const missing = [...(findBrowser() ? [] : ["chromium"]), ...(onPath("bwrap") ? [] : ["bubblewrap"])];
  if (missing.length > 0 && process.getuid?.() === 0 && onPath("apt-get")) {
    console.error(`Installing ${missing.join(" and ")}...`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    run("apt-get", ["update", "-qq"], { env });
    run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...missing], { env });
  }
  if (!findBrowser()) run(tool("playwright"), ["install", "chromium"]);
}
