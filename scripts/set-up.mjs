import { existsSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { fail, root, run, tool, unlessCurrent } from "./steps.mjs";

export function install() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    fail(`Assay needs Node 20.19 or later; this is ${process.version}.`);

  // npm writes this file last, so it is newer than the lock file after any complete install.
  const changed = (name) => statSync(path.join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const current = changed("node_modules/.package-lock.json") >= changed("package-lock.json");
  // An install that left out the development packages cannot build.
  if (current && existsSync(tool("esbuild")) && existsSync(tool("playwright"))) return;
  console.error("Installing packages...");
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
}

export function buildCommand() {
  return unlessCurrent(
    "dist/.stamp",
    ["cli", "lib", "runner", "package.json", "package-lock.json"],
    async () => {
      const { build, stop } = await import("esbuild");
      rmSync(path.join(root, "dist"), { recursive: true, force: true });
      await build({
        absWorkingDir: root,
        entryPoints: { assay: "cli/main.ts", worker: "lib/server/worker.ts" },
        outdir: "dist",
        outExtension: { ".js": ".mjs" },
        bundle: true,
        splitting: true,
        packages: "external",
        // Node would scan all of this CommonJS file for its exports, each time `assay score` starts.
        alias: { papaparse: "./node_modules/papaparse/papaparse.js" },
        platform: "node",
        format: "esm",
        target: "node20",
        sourcemap: true,
      });
      await stop();
    },
  );
}

export function buildPages() {
  const inputs = [
    "app",
    "components",
    "lib",
    "public",
    "next.config.mjs",
    "postcss.config.mjs",
    "package-lock.json",
  ];
  return unlessCurrent(".next/.stamp", inputs, () => {
    console.error("Building the portal...");
    run(tool("next"), ["build"], { env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" } });
  });
}
