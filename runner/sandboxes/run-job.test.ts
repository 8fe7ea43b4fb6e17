import { existsSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { runJob } from "./run-job";
import { Unsandboxed } from "./unsandboxed";

/** Runs a job whose sandbox is the given program. */
function runAs([program, ...args], hooks) {
  const scratch = path.join(tempDir(), "job");
  onTestFinished(() => expect(existsSync(scratch)).toBe(false));
  const sandbox = new Unsandboxed();
  const launch = sandbox.launch.bind(sandbox);
  sandbox.launch = (job) => launch(job, [program, ...args]);
  const limits = { timeSec: 60, cpus: 1, memoryMb: 64, diskMb: 8, files: 100, processes: 8 };
  const job = {
    command: "",
    cwd: "/tmp",
    mounts: [],
    variables: {},
    pathVariables: {},
    limits,
    image: null,
    scratch,
  };
  return runJob(sandbox, job, { signal: new AbortController().signal, onOutput: () => undefined, ...hooks });
}

test.for([
  ["fails", ["sh", "-c", "echo 'no user namespaces' >&2; exit 1"], "would not start: no user namespaces"],
  ["exits 0 and runs nothing", ["sh", "-c", "exit 0"], "would not start: exit code 0"],
  ["is not installed", ["no-such-sandbox"], "spawn no-such-sandbox"],
])("a sandbox that %s is an error, and the command has not started", async ([, commandLine, message]) => {
  const onStart = vi.fn();
  await expect(runAs(commandLine, { onStart })).rejects.toThrow(message);
  expect(onStart).not.toHaveBeenCalled();
});

test("a sandbox that hangs as it starts is given up", async () => {
  await expect(runAs(["sleep", "600"], { startTimeoutMs: 100 })).rejects.toThrow(
    "did not start within 0.1 s",
  );
});

test.for([
  ["exit 125", 125],
  ["kill -9 $$", 137],
])("a first process that the command can reach has only crashed after %s", async ([ending, exitCode]) => {
  const first = ["sh", "-c", `echo assay:ready >&2; read go; ${ending}`];
  expect(await runAs(first)).toMatchObject({ exitCode, breach: null });
});
