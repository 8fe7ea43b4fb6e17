import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readlink, writeFile } from "node:fs/promises";
import path from "node:path";
import { hostVariables } from "@/lib/env";
import { DOCKERFILE } from "@/lib/formats/dockerfile";
import { sha256OfFile } from "@/lib/formats/file-digest";
import type { Performance } from "../attempt/performance";
import { settlesWithin } from "../clock";
import { descendants, readKernelFile, sendSignal } from "../limits/proc";
import type { Engine } from "../sandboxes/engine";
import { coverInherited } from "../sandboxes/inherited";
import { onRunnerDeath } from "../sandboxes/lifeline";
import { asEnvironment } from "../sandboxes/program";
import { BASE_BYTES, BUILT, type Image } from "./store";

/** An engine that is asked to stop removes the build's containers. One that is killed does not. */
const STOP_MS = 15_000;

export interface Recipe {
  context: string;
  /** The Dockerfile, with the names by which this engine knows its bases. */
  text: string;
  bases: Image[];
  timeSec: number;
}

export async function nameFor({ context, text, bases }: Recipe): Promise<string> {
  const hash = createHash("sha256").update(JSON.stringify([text, bases.map(({ id }) => id)]));
  async function add(folder: string): Promise<void> {
    const entries = await readdir(path.join(context, folder), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const name = path.join(folder, entry.name);
      const file = path.join(context, name);
      if (entry.isDirectory()) await add(name);
      else
        hash.update(
          JSON.stringify([name, entry.isFile() ? await sha256OfFile(file) : [await readlink(file)]]),
        );
    }
  }
  await add("");
  return `${BUILT}:${hash.digest("hex")}`;
}

/**
 * No agent has a part in it, so a failure is ours. Its output repeats the Dockerfile, which may show how the task's
 * data were made, so it goes to the grader's log and is not quoted.
 */
export async function build(performance: Performance, engine: Engine, name: string, recipe: Recipe) {
  const { settings, logs, signal, dir } = performance;
  const file = path.join(dir, "build", "Dockerfile");
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, recipe.text);
  const ownIgnores = path.join(recipe.context, "Dockerfile.dockerignore");
  if (existsSync(ownIgnores)) await copyFile(ownIgnores, `${file}.dockerignore`);

  const args = [
    ...[...engine.options, "build", "--force-rm", "--tag", name, "--file", file],
    ...["--label", `${BASE_BYTES}=${Math.max(0, ...recipe.bases.map(({ bytes }) => bytes))}`],
    ...(settings.buildNetwork === "default" ? [] : [`--network=${settings.buildNetwork}`]),
    ...engine.buildOptions,
    recipe.context,
  ];
  signal.throwIfAborted();
  const child = spawn(engine.name, args, {
    env: asEnvironment(hostVariables()),
    cwd: path.dirname(file),
    stdio: ["ignore", "pipe", "pipe", ...coverInherited(3)],
    detached: true,
  });
  await once(child, "spawn");
  const pid = child.pid!;
  const closed = once(child, "close") as Promise<[number | null]>;
  const output = logs.open("grader");
  for (const stream of [child.stdout!, child.stderr!]) {
    stream.on("data", (chunk: Buffer) => {
      const busy = output.write(chunk);
      if (!busy) return;
      stream.pause();
      void busy.then(() => stream.resume());
    });
  }

  const callOff = await onRunnerDeath('kill -s TERM -- "-$1"', [String(pid)]);
  const over = new AbortController();
  try {
    const aborted = signal.aborted || once(signal, "abort", { signal: over.signal }).catch(() => undefined);
    const inTime = await settlesWithin(recipe.timeSec * 1000, Promise.race([closed, aborted]));
    if (!inTime || signal.aborted) {
      askToStop(pid);
      if (!(await settlesWithin(STOP_MS, closed))) sendSignal(-pid, "SIGKILL");
      signal.throwIfAborted();
      throw new Error(`Building ${DOCKERFILE} took more than its build_timeout_sec of ${recipe.timeSec} s.`);
    }
    const [code] = await closed;
    if (code !== 0)
      throw new Error(`Building ${DOCKERFILE} failed with code ${code}. The grader's log has its output.`);
  } finally {
    over.abort();
    callOff();
    output.end();
  }
}

/** Podman may exit without having ended a RUN, which has a namespace of its own and is outside its process group. */
function askToStop(pid: number): void {
  const depthOf = (each: number) =>
    /^NSpid:.*/m.exec(readKernelFile(`/proc/${each}/status`))?.[0].split("\t").length ?? 0;
  sendSignal(-pid, "SIGSTOP");
  for (const { pid: inner } of descendants(pid))
    if (depthOf(inner) > depthOf(process.pid)) sendSignal(inner, "SIGKILL");
  sendSignal(-pid, "SIGTERM");
  sendSignal(-pid, "SIGCONT");
}
