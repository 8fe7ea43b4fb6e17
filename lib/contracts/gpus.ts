import { z } from "zod";
import { counted } from "./amounts";
import { lineSchema } from "./common";

export const gpuSchema = z.object({
  uuid: lineSchema(80),
  model: lineSchema(120),
  memoryMb: z.int32().positive(),
  driver: lineSchema(40),
});
export type Gpu = z.infer<typeof gpuSchema>;

/** A run's use of one device. A figure is null where the driver did not give it. */
export const gpuUseSchema = gpuSchema.extend({
  meanUtilization: z.number().min(0).max(1).nullable(),
  peakMemoryMb: z.number().nonnegative().nullable(),
  samples: z.int().nonnegative(),
});
export type GpuUse = z.infer<typeof gpuUseSchema>;

export interface GpuNeed {
  gpus: number;
  gpuMemoryMb?: number;
  /** Any one of these will do. */
  gpuTypes?: string[];
}

const words = (name: string) =>
  name
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);

/** By whole words, so that an A10 is not taken for an A100. */
const isOfType = (model: string, type: string) => words(type).every((word) => words(model).includes(word));

export const fitsNeed = (
  { model, memoryMb }: { model: string; memoryMb: number | null },
  { gpuMemoryMb = 0, gpuTypes = [] }: GpuNeed,
) =>
  (memoryMb ?? 0) >= gpuMemoryMb && (gpuTypes.length === 0 || gpuTypes.some((type) => isOfType(model, type)));

/** The smallest devices that meet the need, or null if there are too few. The portal and the runner agree by it. */
export function chooseGpus<Device extends Gpu>(free: readonly Device[], need: GpuNeed): Device[] | null {
  const { gpus } = need;
  const fitting = free.filter((gpu) => fitsNeed(gpu, need)).sort((a, b) => a.memoryMb - b.memoryMb);
  return fitting.length >= gpus ? fitting.slice(0, gpus) : null;
}

/** Such as "2 GPUs (H100 or A100) with 40000 MB". */
export function describeGpuNeed({ gpus, gpuMemoryMb, gpuTypes = [] }: GpuNeed): string {
  const types = gpuTypes.length > 0 ? ` (${gpuTypes.join(" or ")})` : "";
  return `${counted(gpus, "GPU")}${types}${gpuMemoryMb ? ` with ${gpuMemoryMb} MB` : ""}`;
}
