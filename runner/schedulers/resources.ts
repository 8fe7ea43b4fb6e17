import type { RunRequest } from "@/lib/contracts/protocol";
import type { SchedulerSettings } from "@/lib/env";
import { FETCH_LIMITS } from "../agents/git-script";
import { SETUP_LIMITS } from "../agents/setup";
import { INSTALL_LIMITS } from "../provisions/install";
import type { Resources } from "./scheduler";

/** An attempt's steps come one after another, so their times add up and the largest memory counts. */
export function resourcesFor(
  { limits, steps, resume, workspace, grant }: RunRequest,
  { extraSec, extraMb, pauseSec }: Pick<SchedulerSettings, "extraSec" | "extraMb" | "pauseSec">,
): Resources {
  const agentSec = workspace ? 0 : Math.max(0, limits.timeSec - (resume?.usedSec ?? 0));
  // A pause must be able to run its course, which hands the run to its lab and is no fault.
  const pausedSec = grant?.models.length && !workspace ? pauseSec : 0;
  const preparations = steps?.preparesAgent ? [FETCH_LIMITS, SETUP_LIMITS] : [];
  const preparingSec = preparations.reduce((sum, { timeSec }) => sum + timeSec, 0);
  const largest = [limits, ...preparations, ...(steps?.installs ? [INSTALL_LIMITS] : [])];
  const { gpus, gpuMemoryMb, gpuTypes } = limits;
  return {
    // Where the sandbox can have no cgroup of its own, a spare CPU would be the agent's.
    cpus: Math.ceil(limits.cpus),
    memoryMb: Math.max(...largest.map(({ memoryMb }) => memoryMb)) + extraMb,
    workSec: Math.ceil(agentSec + pausedSec + preparingSec + (steps?.taskSec ?? 0) + extraSec),
    gpu: { gpus, gpuMemoryMb, gpuTypes },
  };
}
