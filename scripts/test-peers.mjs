// Runs the tests against other people's programs, in a network namespace that has only loopback.
import "./build.mjs";
import { readlinkSync } from "node:fs";
import path from "node:path";
import { fail, onPath, root, run, tool, unlessCurrent } from "./steps.mjs";

const REQUIREMENTS = "test/peers/requirements.txt";
const VENV = "node_modules/.cache/peers";
const python = path.join(root, VENV, "bin", "python");

if (!onPath("bwrap")) fail("These tests run only in a network namespace of their own. Install bubblewrap.");

await unlessCurrent(`${VENV}/.stamp`, [REQUIREMENTS], () => {
  run("python3", ["-m", "venv", "--clear", VENV]);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", REQUIREMENTS]);
});

run(
  "bwrap",
  [
    ...["--dev-bind", "/", "/", "--unshare-net", "--die-with-parent"],
    // A resolver's socket there would carry made-up names out of the namespace.
    ...["--tmpfs", "/run"],
    ...["--setenv", "PEERS_PYTHON", python],
    ...["--setenv", "PEERS_OUTER_NETWORK", readlinkSync("/proc/self/ns/net")],
    ...[tool("vitest"), "run", "--project", "peers", ...process.argv.slice(2)],
  ],
  { stdio: "inherit" },
);
