import { z } from "zod";
import { NETWORKS } from "./network";
import type { TaskSpec } from "./task";

export const limitsSchema = z.object({
  timeSec: z.number().positive(),
  budgetUsd: z.number().nonnegative(),
  cpus: z.number().positive(),
  memoryMb: z.int().positive(),
  diskMb: z.int().positive(),
  processes: z.int().positive(),
  gpus: z.int().nonnegative(),
  /** The least memory of each GPU. */
  gpuMemoryMb: z.int().positive().optional(),
  gpuTypes: z.array(z.string()).optional(),
  network: z.enum(NETWORKS),
  /** For `allow-list`: hosts, and groups of them. */
  allow: z.array(z.string()).optional(),
  /** The track whose finished runs this one goes on from. Its time and budget are totals over both. */
  extends: z.string().optional(),
  /** These limits hold even where a task asks for less. */
  overridesTasks: z.boolean().optional(),
  /** The agent is given its task's hint.md, which is otherwise withheld. */
  hint: z.boolean().optional(),
});
export type Limits = z.infer<typeof limitsSchema>;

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
    gpus: lesser(track.gpus, task.cpuOnly ? 0 : task.gpus || null),
    ...(task.gpuTypes && { gpuTypes: task.gpuTypes }),
    ...(task.gpuMemoryMb && { gpuMemoryMb: task.gpuMemoryMb }),
  };
}
