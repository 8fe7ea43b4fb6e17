// Runs the tests. With --all, also those tagged "long": repeats under other sandboxes, and sweeps.
import "./build.mjs";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { installTestPrograms } from "./programs.mjs";
import { fail, root, tool } from "./steps.mjs";

const start = (name, args, stdio) => spawn(tool(name), args, { cwd: root, stdio });

const all = process.argv.includes("--all");
const unlessAll = (...args) => (all ? [] : args);

installTestPrograms();
// From here on nothing leaves this machine, and reading these triples the time that each Node takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;
// Both suites spend much of their time waiting, so they run together. The browser's report is shown last.
const vitest = start(
  "vitest",
  [
    "run",
    "--project",
    "unit*",
    "--project",
    "services",
    "--project",
    "system",
    ...unlessAll("--tags-filter", "!long"),
  ],
  "inherit",
);
const playwright = start(
  "playwright",
  ["test", ...unlessAll("--grep-invert", "@long")],
  ["ignore", "pipe", "pipe"],
);
const report = [];
for (const stream of [playwright.stdout, playwright.stderr]) stream.on("data", (chunk) => report.push(chunk));

const [[vitestCode], [playwrightCode]] = await Promise.all([
  once(vitest, "close"),
  once(playwright, "close"),
]);
await new Promise((written) => process.stdout.write(Buffer.concat(report), written));
const failed = Object.entries({ vitest: vitestCode, Playwright: playwrightCode }).filter(
  ([, code]) => code !== 0,
);
if (failed.length > 0) fail(`\nTests failed under ${failed.map(([name]) => name).join(" and ")}.`);
