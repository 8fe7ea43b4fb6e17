import { statfsSync } from "node:fs";
import { MB } from "@/lib/contracts/amounts";

/** Undefined where the file system does not say. */
export function freeDiskMb(dir: string): number | undefined {
  try {
    const { bavail, blocks, bsize } = statfsSync(dir);
    return blocks > 0 ? Math.min(Math.floor((bavail * bsize) / MB), 2 ** 31 - 1) : undefined;
  } catch {
    return undefined;
  }
}

export const DISK_FULL = "The runner's disk is full.";

/** With less, a runner takes no work: it would fail each run that it was given, and bring it closer to being held. */
const ROOM_FOR_WORK_MB = 64;

export const lacksRoom = (dir: string) => (freeDiskMb(dir) ?? Infinity) < ROOM_FOR_WORK_MB;
