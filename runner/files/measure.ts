import { chmodSync, closeSync, constants, lstatSync, openSync, readlinkSync, type Stats } from "node:fs";
import { hasCode } from "@/lib/contracts/errors";
import { childPaths, stepPacer } from "./entries";

export interface Footprint {
  bytes: number;
  entries: number;
  /** Some folders are nested too deep for a path to name, so their contents are not in the figures. */
  bottomless: boolean;
}

/** A sparse file counts at its full length, which is what saving it would read. */
export const sizeOf = (stats: Stats) => Math.max(stats.size, stats.blocks * 512);

/**
 * Measures trees that may be changing. A file's bytes count once, however many names it has. It gives up once it
 * has seen more than `maxEntries`.
 */
export async function measure(roots: readonly string[], maxEntries = Infinity): Promise<Footprint> {
  const total = { bytes: 0, entries: 0, bottomless: false };
  const counted = new Set<string>();
  const pace = stepPacer();
  const pending: Buffer[] = roots.map((root) => Buffer.from(root));
  for (let entry = pending.pop(); entry && total.entries <= maxEntries; entry = pending.pop()) {
    await pace();
    try {
      const stats = lstatSync(entry);
      // Some file systems use all 64 bits, and rounding would make neighbours one file.
      const inode = Number.isSafeInteger(stats.ino) ? stats.ino : lstatSync(entry, { bigint: true }).ino;
      const identity = `${stats.dev}:${inode}`;
      if (!counted.has(identity)) total.bytes += sizeOf(stats);
      counted.add(identity);
      if (!stats.isDirectory()) continue;
      if ((stats.mode & 0o500) !== 0o500) unlock(entry, stats.mode);
      for (const child of childPaths(entry)) {
        total.entries++;
        pending.push(child);
      }
    } catch (error) {
      if (hasCode(error, "ENAMETOOLONG")) total.bottomless = true;
      else if (!hasCode(error, ...CHANGED_MEANWHILE)) throw error;
    }
  }
  return total;
}

const CHANGED_MEANWHILE = ["ENOENT", "ENOTDIR", "ELOOP", "EACCES", "EPERM"];

const LINUX_O_PATH = 0o10000000;

/**
 * A folder with no read permission would hide what is written in it. The agent may swap any part of the path
 * for a link at any moment, so the folder is pinned first and changed only if it is where it should be.
 */
function unlock(dir: Buffer, mode: number): void {
  if (process.platform !== "linux" || process.getuid?.() === 0) return;
  const fd = openSync(dir, LINUX_O_PATH | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  try {
    const pinned = `/proc/self/fd/${fd}`;
    if (readlinkSync(pinned, "buffer").equals(dir)) chmodSync(pinned, (mode & 0o777) | 0o500);
  } finally {
    closeSync(fd);
  }
}
