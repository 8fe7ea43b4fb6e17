import { chmodSync, lchownSync, lstatSync, type Stats, unlinkSync } from "node:fs";
import { childPaths, stepPacer } from "./entries";

export interface Owner {
  uid: number;
  gid: number;
}

/** A folder is visited before it is listed, and no link is followed. */
async function visitAll(root: string, visit: (entry: Buffer, stats: Stats) => void): Promise<void> {
  const pace = stepPacer();
  const pending: Buffer[] = [Buffer.from(root)];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    await pace();
    const stats = lstatSync(entry);
    visit(entry, stats);
    if (stats.isDirectory()) for (const child of childPaths(entry)) pending.push(child);
  }
}

/** Hands a tree that the runner made to the sandbox's user. With no owner, that user is the runner's own. */
export async function handOver(root: string, owner: Owner | null): Promise<void> {
  if (owner) await visitAll(root, (entry) => lchownSync(entry, owner.uid, owner.gid));
}

/** Makes a tree fit to be shown to many runs, read-only. */
export const makeShareable = (root: string) =>
  visitAll(root, (entry, stats) => {
    if (stats.isDirectory()) {
      chmodSync(entry, 0o755);
    } else if (stats.isFile()) {
      // A container's root may be another user than the one who made the file.
      const mode = (stats.mode & 0o777) | 0o444 | (stats.mode & 0o100 ? 0o111 : 0);
      if (mode !== (stats.mode & 0o7777)) chmodSync(entry, mode);
    } else if (!stats.isSymbolicLink()) {
      // A pipe or a socket works on a read-only mount, and would let one run speak to another.
      unlinkSync(entry);
    }
  });
