import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { check, type Diagnosis, fine, problem, type HealthVerdict, warning } from "@/lib/contracts/doctor";
import { runnerPaths } from "@/lib/contracts/protocol";
import { localRunnerVariables, type RunnerSettings } from "@/lib/env";
import { localSettings } from "@/lib/env/local";
import { systemClock } from "./clock";
import { removeTree } from "./files/remove";
import { openRunnerLog } from "./log";
import { disowned, PortalClient } from "./portal/client";
import { showDatasets } from "./provisions/datasets";
import { checkScheduler } from "./schedulers";
import { type Undo, unwind } from "./undo";
import { openWorkshop } from "./workplace";

export { checkAddresses } from ".";

/** It asks about an attempt that does not exist. A hello would make the portal send work here. */
export const checkSignature = (settings: RunnerSettings) =>
  check("registration", async () => {
    const path = runnerPaths.attempt(randomUUID(), "secrets");
    const client = new PortalClient(settings, systemClock);
    const reply = await client.call("GET", path, null, AbortSignal.timeout(10_000));
    if (disowned(reply)) return fine("The portal knows this runner, and accepts its signature.");
    return problem(
      `A signed request failed: ${reply.summary}`,
      "Check ASSAY_RUNNER_ID against `assay runner-list --json`. `assay runner-rotate` gives a new secret.",
    );
  });

/** In a folder of its own: a runner that is at work would otherwise lose its sandboxes to this one. */
async function lookAtMachine(settings: RunnerSettings): Promise<HealthVerdict[]> {
  const dataDir = await realpath(await mkdtemp(path.join(tmpdir(), "assay-doctor-")));
  const dir = path.join(dataDir, "runner");
  const undo: Undo = [() => removeTree(dataDir)];
  const log = openRunnerLog({ logLevel: "error" });
  try {
    await mkdir(dir, { mode: 0o700 });
    await showDatasets(
      existsSync(settings.dataDir) ? settings : { ...settings, dataDir },
      settings.datasets.keys(),
    );
    const premises = { dir, undo, log, clock: systemClock, portal: new PortalClient(settings, systemClock) };
    const { sandbox, gpus, policy } = await openWorkshop({ ...settings, dataDir }, premises, []);
    if (sandbox.name === "none") return [warning("Only trusted agents can run, unsandboxed.", policy.advice)];
    return [
      fine(
        `A trial ran in ${sandbox.name}, with ${gpus.devices.length} GPUs to give. Limits: ${sandbox.summary}.`,
      ),
      ...gpus.problems.map((text) => warning(text)),
    ];
  } finally {
    await unwind(undo, log);
  }
}

export function checkWorkplace(settings: RunnerSettings): Promise<Diagnosis[]> {
  const { scheduler } = settings;
  if (scheduler) return check("scheduler", async () => fine(await checkScheduler(settings, scheduler)));
  return check("sandbox", () => lookAtMachine(settings));
}

/** With no sandbox, the portal's own runner still runs the bundled agents. */
export const checkLocalRunner = (dataDir: string) =>
  check("local runner", () =>
    lookAtMachine(
      localSettings(dataDir, { ...localRunnerVariables(), ASSAY_RUNNER_TRUSTED: "0".repeat(64) }),
    ),
  );
