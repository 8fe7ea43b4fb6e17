import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { TaskSpec } from "@/lib/contracts/task";
import type { RunnerSettings } from "@/lib/env";
import { type StartedRunner, startRunner } from "..";
import { LocalPortal } from "./portal";

interface Host {
  /** Its `dataDir` is this runner's own, and the caller removes it. */
  settings: RunnerSettings;
  /** Folders that hold the task, which no sandbox may see. */
  hidden: string[];
  /** There is an image, which bubblewrap cannot run. */
  needsEngine: boolean;
  /** Content hashes. If they are given, there is no sandbox. */
  trusted?: string[];
  /** What to tell a user whose machine has no sandbox. */
  withoutSandbox: string;
}

export interface LocalRunner {
  runner: StartedRunner;
  portal: LocalPortal;
  sandboxed: boolean;
}

export const needsEngine = ({ dockerfile, inspects, image }: TaskSpec) =>
  dockerfile === "builds" || inspects === "container" || image !== null;

/** Lends `work` a runner in this process. Its runs share what it builds and installs. */
export async function withLocalRunner<T>(host: Host, work: (runner: LocalRunner) => Promise<T>): Promise<T> {
  const { trusted } = host;
  const settings: RunnerSettings = trusted
    ? { ...host.settings, sandbox: "none", trusted }
    : { ...host.settings, trusted: [] };
  const portal = new LocalPortal(settings, settings.dataDir);
  const runner = await openRunner({ ...host, settings }, portal);
  try {
    return await work({ runner, portal, sandboxed: !trusted });
  } finally {
    await runner.close();
  }
}

async function openRunner({ settings, hidden, needsEngine, withoutSandbox }: Host, portal: LocalPortal) {
  const engines = needsEngine && settings.sandbox === "auto" ? (["podman", "docker"] as const) : [];
  let cause: Refusal | undefined;
  for (const sandbox of engines.length > 0 ? engines : [settings.sandbox]) {
    try {
      return await startRunner({ ...settings, sandbox }, { local: { portal, hidden } });
    } catch (error) {
      if (!isRefusal(error) || error.code !== "unavailable") throw error;
      cause ??= error;
    }
  }
  const message = needsEngine
    ? `The run has an image, so it needs Podman or Docker. ${cause?.message}`
    : `${cause?.message} ${withoutSandbox}`;
  throw new Refusal("unavailable", message, { cause });
}
