import { chmodSync, lstatSync } from "node:fs";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { hasCode } from "@/lib/contracts/errors";
import { quoteAll } from "@/lib/formats/wording";
import { childPaths, stepPacer } from "../files/entries";
import { removeTree } from "../files/remove";

export interface Room {
  bytes: number;
  entries: number;
}

interface Node {
  path: Buffer;
  bytes: number;
  changedMs: number;
  /** Itself and all below it. */
  entries: number;
  children: Node[];
}

/**
 * Makes a workspace fit to be frozen, once its processes have ended: readable, and within `room`. What a
 * runaway wrote goes first, so that the work done before it is still graded. Gives a notice of what went.
 */
export async function tidyWorkspace(dir: string, room: Room): Promise<string[]> {
  const root = await survey(Buffer.from(dir), 0, stepPacer());
  const removed = thin(root, room.entries + 1);

  const files = [...descendants(root)].filter(({ bytes }) => bytes > 0);
  let total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const file of files.sort((a, b) => b.bytes - a.bytes || b.changedMs - a.changedMs)) {
    if (total <= room.bytes) break;
    total -= file.bytes;
    removed.push(file);
  }

  const pace = stepPacer();
  for (const { path } of removed) await removeTree(path).then(pace);
  if (removed.length === 0) return [];
  const names = removed.slice(0, 5).map(({ path }) => path.subarray(root.path.length + 1).toString());
  return [`Left out of the workspace, because it was too large to save: ${quoteAll(names, removed.length)}.`];
}

async function survey(path: Buffer, depth: number, pace: ReturnType<typeof stepPacer>): Promise<Node> {
  await pace();
  const node: Node = { path, bytes: 0, changedMs: 0, entries: 1, children: [] };
  let stats;
  try {
    stats = lstatSync(path);
  } catch (error) {
    // Freezing leaves out what lies this deep, and says so.
    if (hasCode(error, "ENAMETOOLONG")) return { ...node, entries: 0 };
    throw error;
  }
  node.changedMs = stats.ctimeMs;
  if (stats.isFile()) {
    // Each name of a hard-linked file is saved as a copy.
    node.bytes = stats.size;
    if (!(stats.mode & 0o400)) chmodSync(path, (stats.mode & 0o777) | 0o400);
  } else if (stats.isDirectory() && depth <= WORKSPACE_LIMITS.maxDepth) {
    if ((stats.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
    for (const child of childPaths(path)) node.children.push(await survey(child, depth + 1, pace));
    node.entries += node.children.reduce((sum, { entries }) => sum + entries, 0);
  }
  return node;
}

/** Keeps the small and the old whole, and shares what room is left among the crowded folders. */
function thin(folder: Node, room: number): Node[] {
  if (folder.entries <= room) return [];
  const byClaim = folder.children.sort((a, b) => a.entries - b.entries || a.changedMs - b.changedMs);
  const crowded = byClaim.filter(({ entries }) => entries > 1).length;
  // Loose files may not crowd out every folder beside them.
  let reserved = Math.min(Math.floor(room / 2), folder.entries - 1 - (byClaim.length - crowded));
  let left = room - 1;
  const removed: Node[][] = [];
  folder.children = byClaim.filter((child, index) => {
    if (child.entries > 1) reserved = 0;
    const fits = child.entries <= left - reserved;
    const share = fits ? child.entries : child.entries > 1 ? Math.floor(left / (byClaim.length - index)) : 0;
    left -= share;
    removed.push(fits || share > 0 ? thin(child, share) : [child]);
    return fits || share > 0;
  });
  return removed.flat();
}

function* descendants(node: Node): Generator<Node> {
  for (const child of node.children) {
    yield child;
    yield* descendants(child);
  }
}
