import type { GpuNeed } from "@/lib/contracts/gpus";
import { type GpuKind, kindsFor, MAX_GPU_KINDS } from "@/lib/contracts/scheduler";
import type { SchedulerSettings } from "@/lib/env";

/** Stands for the type of a GPU that Slurm gives none. */
const UNTYPED = "gpu";

/** Such as 1g.10gb, or nvidia_a100_3g.39gb. */
const MIG_PROFILE = /\dg\.\d+gb/;

export const NODES_FORMAT = "%P|%G";

export interface Stock {
  kinds: (GpuKind & { type: string })[];
  /** How many types the partitions have, usable or not. */
  types: number;
}

/** Reads sinfo's lines, such as `main*|gpu:a100:4(S:0-1),shard:8`. */
export function readStock(text: string, { gpuPartitions, gpus }: SchedulerSettings["slurm"]): Stock {
  const most = new Map<string, number>();
  for (const [partition = "", gres = ""] of text.split("\n").map((line) => line.trim().split("|"))) {
    const used =
      gpuPartitions.length > 0
        ? gpuPartitions.includes(partition.replace(/\*$/, ""))
        : partition.endsWith("*");
    const onNode = new Map<string, number>();
    for (const item of used ? gres.replace(/\(.*?\)/g, "").split(",") : []) {
      const [, type = UNTYPED, count] = /^gpu:(?:([\w.+-]{1,80}):)?([1-9]\d{0,3})$/.exec(item) ?? [];
      if (count) onNode.set(type, (onNode.get(type) ?? 0) + Number(count));
    }
    for (const [type, count] of onNode) most.set(type, Math.max(most.get(type) ?? 0, count));
  }
  const stated = gpus ?? [...most.keys()].map((type) => ({ type, model: type, memoryMb: null }));
  const kinds = stated
    .filter(({ type }) => most.has(type) && !MIG_PROFILE.test(type))
    .map((kind) => ({ ...kind, perNode: most.get(kind.type)! }));
  return { kinds: kinds.slice(0, MAX_GPU_KINDS), types: most.size };
}

/** A job can name one type or none. Where any will do, the choice is Slurm's. Null if none fits. */
export function gresFor({ kinds, types }: Stock, need: GpuNeed): string | null {
  const [smallest] = kindsFor(kinds, need);
  if (!smallest) return null;
  const anyWillDo = kindsFor(kinds, { ...need, gpus: 1 }).length === types;
  return anyWillDo || smallest.type === UNTYPED ? `gpu:${need.gpus}` : `gpu:${smallest.type}:${need.gpus}`;
}
