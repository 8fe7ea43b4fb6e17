import path from "node:path";
import { expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { Container } from "./container";
import { Engine } from "./engine";
import { runJob } from "./run-job";

/** Runs a job on a script that plays an engine: `run` is its client's end, and `state` answers `inspect`. */
async function runOn({ run, state = { ExitCode: 0, OOMKilled: false } }) {
  const dir = tempDir();
  const answers = Object.entries({ Pid: 0, ...state }).map(
    ([field, value]) => `inspect*.${field}*) echo ${value};;`,
  );
  const script = `case "$*" in run*) echo assay:ready >&2; read go; ${run};; ${answers.join(" ")} inspect*) exit 1;; esac`;
  const host = {
    engine: new Engine("sh", ["-c", script, "engine"]),
    rootless: true,
    cpus: 1,
    cgroupLimits: ["memory"],
  };
  const limits = { timeSec: 60, cpus: 1, memoryMb: 64, diskMb: 8, files: 100, processes: 8 };
  const job = { command: "", cwd: "/tmp", mounts: [], limits, scratch: path.join(dir, "job") };
  let output = "";
  const hooks = { signal: new AbortController().signal, onOutput: (chunk) => (output += chunk) };
  return { ...(await runJob(new Container(host, { tag: "test" }), job, hooks)), output };
}

test.for([
  ["fails while the container runs", { run: "exit 125" }],
  ["fails and answers no more", { run: "exit 125", state: null }],
  ["has its client killed", { run: "kill -9 $$" }],
])("the sandbox is lost when the engine %s", async ([, engine]) => {
  await expect(runOn(engine)).rejects.toThrow("lost while it ran");
});

test.for([125, 137])("a container that itself ends with %i has only crashed", async (code) => {
  const end = await runOn({ run: `exit ${code}`, state: { ExitCode: code, OOMKilled: false } });
  expect(end).toMatchObject({ exitCode: code, breach: null });
});

test.for([
  ["the engine", { run: "exit 137", state: { OOMKilled: true } }],
  ["Podman's monitor", { run: ": > oom; exit 137" }],
])("a container ran out of memory if %s says so", async ([, engine]) => {
  expect((await runOn(engine)).breach).toMatchObject({ limit: "memory" });
});

test("every proxy variable is given, blank, so that the client adds none", async () => {
  const { output } = await runOn({ run: `printf '%s\\n' "$@"` });
  for (const name of ["http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy"]) {
    expect(output).toContain(`--env\n${name}=\n`);
    expect(output).toContain(`--env\n${name.toUpperCase()}=\n`);
  }
});
