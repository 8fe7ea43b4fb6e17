import type { Limits } from "@/lib/contracts/protocol";
import type { TaskSpec } from "@/lib/contracts/task";

export type TaskNeeds = Omit<TaskSpec, "subtasks" | "data" | "blocked">;

/** A task may ask for less than its track allows, never for more. An extension's time is always its track's. */
export function effectiveLimits(track: Limits, task: TaskNeeds): Limits {
  const lesser = (allowed: number, asked: number | null) =>
    track.overridesTasks ? allowed : Math.min(allowed, asked ?? allowed);
  return {
    ...track,
    timeSec: track.extends ? track.timeSec : lesser(track.timeSec, task.agentTimeoutSec),
    cpus: lesser(track.cpus, task.cpus),
    memoryMb: lesser(track.memoryMb, task.memoryMb),
    diskMb: lesser(track.diskMb, task.storageMb),
    gpus: lesser(track.gpus, task.gpus || null),
    ...(task.gpuTypes && { gpuTypes: task.gpuTypes }),
    ...(task.gpuMemoryMb && { gpuMemoryMb: task.gpuMemoryMb }),
  };
}

/** The time that a run reserves: its limit, less the limit that it had on the track which this one extends. */
export function reservedSec(track: Limits, base: Limits | null, task: TaskNeeds): number {
  return Math.max(effectiveLimits(track, task).timeSec - (base ? effectiveLimits(base, task).timeSec : 0), 0);
}
