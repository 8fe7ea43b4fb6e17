import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { SandboxName } from "@/lib/contracts/protocol";
import { localRunnerVariables } from "@/lib/env";
import type { Context } from "@/lib/services/context";
import { onlineRunners } from "@/lib/services/runners/availability";
import { registerLocalRunner } from "@/lib/services/runners/register";
import type { Closers } from "./closers";
import { ownPath } from "./root";

const RESTART_DELAY_MS = 2000;
const STARTS_BEFORE_GIVING_UP = 5;
/** It has a minute to save its runs' checkpoints. */
const STOP_WAIT_MS = 70_000;

interface Options {
  id: string;
  portalUrl: string;
  dataDir: string;
}

/** Starts a runner in a process of its own, restarts it if it dies, and waits for its first hello. */
export async function startLocalRunner(
  ctx: Context,
  { id, portalUrl, dataDir }: Options,
  closers: Closers,
): Promise<{ sandbox: SandboxName | null; advice: string | null; slots: number }> {
  const env: Record<string, string> = {
    ...localRunnerVariables(),
    ASSAY_URL: portalUrl,
    // It reaches the portal on this machine, whichever of its addresses that takes.
    ASSAY_ALLOW_HTTP: "true",
    ASSAY_DATA_DIR: dataDir,
    ASSAY_RUNNER_ID: id,
    ASSAY_RUNNER_SECRET: await registerLocalRunner(ctx, id),
    ASSAY_RUNNER_TRUSTED: [...ctx.policy.bundled].join(","),
  };

  let child: ChildProcess | undefined;
  let restart: NodeJS.Timeout | undefined;
  let stopping = false;
  let exits = 0;
  function start(): void {
    // In a group of its own, Ctrl-C reaches it only through us. If we are killed, its IPC channel closes.
    child = fork(ownPath("bin", "assay.mjs"), ["runner"], {
      env: env as NodeJS.ProcessEnv,
      execArgv: [],
      detached: true,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    child.once("exit", (code, signal) => {
      child = undefined;
      exits++;
      if (stopping) return;
      ctx.log.error({ code, signal }, "The local runner stopped; starting it again");
      restart = setTimeout(start, RESTART_DELAY_MS);
    });
  }
  closers.add(async () => {
    stopping = true;
    clearTimeout(restart);
    if (!child) return;
    const impatience = setTimeout(() => child?.kill("SIGKILL"), STOP_WAIT_MS);
    child.kill("SIGTERM");
    await once(child, "exit");
    clearTimeout(impatience);
  });

  start();
  while (exits < STARTS_BEFORE_GIVING_UP) {
    const runner = (await onlineRunners(ctx)).find((runner) => runner.id === id);
    if (runner) return runner;
    await sleep(50);
  }
  throw new Error(
    "The local runner would not start, for the reason above. ASSAY_LOCAL_RUNNER=false starts the portal alone.",
  );
}
