import { randomUUID } from "node:crypto";
import { chmodSync, lstatSync, renameSync, rmdirSync, unlinkSync } from "node:fs";
import { childPaths, stepPacer } from "./entries";

/** Leaves room for one more name within macOS's limit of 1,024 bytes a path. */
const MAX_DESCENT_BYTES = 384;

/**
 * Removes a tree that no process is writing to. Unlike `fs.rm`, it copes with folders whose permissions were
 * taken away, and with nesting too deep for a path to name: such branches are first moved up to the top.
 */
export async function removeTree(root: string | Buffer): Promise<void> {
  const top = Buffer.from(root);
  const stats = lstatSync(top, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isDirectory()) return unlinkSync(top);

  const pace = stepPacer();
  const branches = [top];
  async function empty(dir: Buffer): Promise<void> {
    for (const entry of childPaths(dir)) {
      await pace();
      if (!lstatSync(entry).isDirectory()) {
        unlinkSync(entry);
        continue;
      }
      chmodSync(entry, 0o700);
      if (entry.length - top.length > MAX_DESCENT_BYTES) {
        const moved = Buffer.concat([top, Buffer.from(`/${randomUUID()}`)]);
        renameSync(entry, moved);
        branches.push(moved);
      } else {
        await empty(entry);
        rmdirSync(entry);
      }
    }
  }

  chmodSync(top, 0o700);
  for (let branch = branches.pop(); branch; branch = branches.pop()) {
    await empty(branch);
    if (branch !== top) rmdirSync(branch);
  }
  rmdirSync(top);
}
