import { constants, type Dirent } from "node:fs";
import { open, opendir } from "node:fs/promises";
import { hasCode } from "@/lib/contracts/errors";
import type { BundleQuota } from "./budget";
import { readRange, type FileSpool } from "./spool";
import type { SpooledFile } from "./types";

/** A folder's entries, read a batch at a time so that a folder of millions is refused before it fills memory. */
export async function listFolder(dir: string, prefix: string, budget: BundleQuota): Promise<Dirent[]> {
  const entries: Dirent[] = [];
  for await (const entry of await opendir(dir, { bufferSize: 512 })) {
    budget.addEntry(prefix + entry.name);
    entries.push(entry);
  }
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Null if it is no longer a regular file. A link put in its place is not followed, nor a pipe waited for. */
export async function spoolFile(
  file: string,
  path: string,
  spool: FileSpool,
  budget: BundleQuota,
): Promise<SpooledFile | null> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) return null;
    budget.addFile(path, stats.size);
    return await spool.append(path, readRange(handle, 0, stats.size));
  } finally {
    await handle.close();
  }
}

/** As opposed to a fault of the machine, such as a full disk. */
export const isUnreadable = (error: unknown) =>
  hasCode(error, "EACCES", "EPERM", "ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG");
