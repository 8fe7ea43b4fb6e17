import { z } from "zod";
import type { AgentManifest } from "./agent";
import { lineSchema } from "./common";
import { fitsNeed, type GpuNeed } from "./gpus";
import type { TaskSpec } from "./task";

export const MAX_GPU_KINDS = 64;

/** One kind of GPU that a cluster has. */
export const gpuKindSchema = z.object({
  model: lineSchema(120),
  /** Null where the operator has not stated it. */
  memoryMb: z.int32().positive().nullable(),
  /** The most that one node has. */
  perNode: z.int32().positive(),
});
export type GpuKind = z.infer<typeof gpuKindSchema>;

/** What a runner gives its attempts to. It places them, so the portal sets no device aside. */
export const schedulerSchema = z.object({
  name: lineSchema(40),
  gpus: z.array(gpuKindSchema).max(MAX_GPU_KINDS),
});
export type SchedulerView = z.infer<typeof schedulerSchema>;

/** Those of which one node can meet the need, the smallest first. The portal and the runner agree by it. */
export const kindsFor = <Kind extends GpuKind>(kinds: readonly Kind[], need: GpuNeed): Kind[] =>
  kinds
    .filter((kind) => kind.perNode >= need.gpus && fitsNeed(kind, need))
    .sort((a, b) => (a.memoryMb ?? 2 ** 31) - (b.memoryMb ?? 2 ** 31));

/** What an attempt does beside running its agent, for a job to have room for. */
export const stepsSchema = z.object({
  /** The task's own time limits for its image, dependencies, set-up and grading, added up. */
  taskSec: z.number().nonnegative(),
  /** The task has dependencies to install. */
  installs: z.boolean(),
  /** The agent has a set-up, or comes from git and may have one. */
  preparesAgent: z.boolean(),
});
type Steps = z.infer<typeof stepsSchema>;

export function stepsOf(task: TaskSpec, agent: AgentManifest, { gradeOnly }: { gradeOnly: boolean }): Steps {
  const preparations = [task.dockerfile === "builds", task.install, !gradeOnly && task.setup].filter(Boolean);
  return {
    taskSec: preparations.length * task.setupTimeoutSec + (task.execute ? 2 : 1) * task.verifierTimeoutSec,
    installs: task.install !== undefined,
    preparesAgent: !gradeOnly && (agent.setup ?? agent.source) !== undefined,
  };
}

/** A secret that signs for one attempt only, for the job that carries it out. */
export const attemptKeySchema = z.object({ key: z.string() });
