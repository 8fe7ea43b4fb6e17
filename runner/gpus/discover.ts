import type { Gpu } from "@/lib/contracts/gpus";

export interface Device extends Gpu {
  /** Its number in /dev, which is not always its index in nvidia-smi. */
  minor: number;
}
