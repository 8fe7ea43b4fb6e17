import { spawn } from "node:child_process";
import { readlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";

const { PEERS_PYTHON, PEERS_OUTER_NETWORK } = process.env;

// The portal contacts addresses that requests name, and here those are made up. So no file that imports this one
// starts anything unless there is nothing else to reach.
if (
  !PEERS_OUTER_NETWORK ||
  PEERS_OUTER_NETWORK === readlinkSync("/proc/self/ns/net") ||
  Object.keys(networkInterfaces()).join() !== "lo"
)
  throw new Error("These tests run only in a network namespace of their own. Use `npm run test:peers`.");

/** Starts a script of this folder, which answers each line of JSON with one. */
export function usePython(script) {
  const child = spawn(PEERS_PYTHON, ["-B", path.join(import.meta.dirname, script)], {
    // Hypothesis keeps its files in the working folder.
    cwd: path.dirname(path.dirname(PEERS_PYTHON)),
    env: { PYTHONHASHSEED: "0", PYTHONUTF8: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  afterAll(() => void child.kill());
  return async (question) => {
    child.stdin.write(`${JSON.stringify(question)}\n`);
    const { done, value } = await lines.next();
    if (done) throw new Error(`${script} ended without an answer.`);
    return JSON.parse(value);
  };
}
