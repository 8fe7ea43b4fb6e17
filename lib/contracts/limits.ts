import { z } from "zod";
import { NETWORKS } from "./network";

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
});
export type Limits = z.infer<typeof limitsSchema>;
