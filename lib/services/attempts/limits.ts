import type { Limits } from "@/lib/contracts/protocol";
import type { TaskSpec } from "@/lib/contracts/task";

/** A task may ask for less than its track allows, never for more. */
export function effectiveLimits(track: Limits, task: TaskSpec): Limits {
  const lesser = (allowed: number, asked: number | null) => Math.min(allowed, asked ?? allowed);
  return {
    ...track,
    timeSec: lesser(track.timeSec, task.agentTimeoutSec),
    cpus: lesser(track.cpus, task.cpus),
    memoryMb: lesser(track.memoryMb, task.memoryMb),
    diskMb: lesser(track.diskMb, task.storageMb),
    ...(task.gpuTypes && { gpuTypes: task.gpuTypes }),
    ...(task.gpuMemoryMb && { gpuMemoryMb: task.gpuMemoryMb }),
  };
}
