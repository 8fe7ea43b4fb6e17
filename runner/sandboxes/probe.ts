import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import { handOver } from "../files/owner";
import { removeTree } from "../files/remove";
import { lastLines } from "./program";
import { runJob } from "./run-job";
import type { Job, Sandbox } from "./sandbox";

const TIMEOUT_SEC = 20;
const LIMITS = { timeSec: TIMEOUT_SEC, cpus: 1, memoryMb: 256, diskMb: 16, files: 100, processes: 64 };

/** Throws with the reason unless a job runs, and what it wrote can be read back. */
export async function probe(sandbox: Sandbox, dir: string): Promise<void> {
  // An image's contents are the operator's choice, but under bubblewrap the runner supplies Node.
  await runTrial(sandbox, dir, { command: sandbox.name === "bubblewrap" ? "node --version" : "true" });
}

/** Runs a command as an attempt would, and gives its output. */
export async function runTrial(
  sandbox: Sandbox,
  dir: string,
  trial: Pick<Job, "command" | "gpus">,
): Promise<string> {
  const workspace = path.join(dir, "workspace");
  const command = `${trial.command} && umask 077 && echo passed > proof`;
  let output = "";
  try {
    await removeTree(dir);
    await mkdir(workspace, { recursive: true });
    await handOver(workspace, sandbox.owner);
    const { exitCode, breach } = await runJob(
      sandbox,
      {
        ...trial,
        command,
        cwd: "/app",
        mounts: [{ source: workspace, target: "/app", writable: true }],
        variables: {},
        pathVariables: {},
        limits: LIMITS,
        image: null,
        scratch: path.join(dir, "job"),
      },
      {
        signal: new AbortController().signal,
        onOutput: (chunk) => (output += chunk.toString()),
        startTimeoutMs: TIMEOUT_SEC * 1000,
      },
    );
    if (exitCode !== 0) throw new Error(`A trial command failed: ${breach?.why ?? lastLines(output)}`);
    await readFile(path.join(workspace, "proof")).catch((cause: unknown) => {
      throw new Error("The runner cannot read what a trial command wrote.", { cause });
    });
    return output;
  } finally {
    await removeTree(dir);
  }
}
