import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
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
  console.error("Installing packages. This and the build can take a few minutes, the first time...");
  // An npm that runs this hands its own flags down.
  const here = ["--global=false", "--dry-run=false"];
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error", ...here]);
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
        entryPoints: { assay: "cli/main.ts", worker: "lib/server/worker.ts", client: "lib/client/api.ts" },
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
    // Its list of every route is shown only if it fails.
    const stdio = ["ignore", "pipe", 2];
    run(tool("next"), ["build"], { stdio, env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" } });
    forgetBuildFolder();
  });
}

/** Next records where it built. A server finds its folder anew, and a package should not tell of this machine. */
function forgetBuildFolder() {
  const file = path.join(root, ".next", "required-server-files.json");
  const manifest = JSON.parse(readFileSync(file, "utf8"), (_, value) => (value === root ? "." : value));
  writeFileSync(file, JSON.stringify(manifest));
}

export function buildTypes() {
  return unlessCurrent("dist/types/.stamp", ["lib", "tsconfig.json", "package-lock.json"], () =>
    run(process.execPath, ["scripts/client-types.mjs"]),
  );
}
