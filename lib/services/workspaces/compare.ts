import type { FileChangeKind } from "@/lib/contracts/api/run-files";
import { pacer, type Pause } from "../jobs/pace";
import { newFolder, type StoredFolder, type StoredLeaf, type Tree } from "./tree";

export interface Change {
  before: StoredLeaf | undefined;
  after: StoredLeaf | undefined;
}

/** Only the folders that hold a change. */
export type Changes = Tree<Change, Record<FileChangeKind, number>>;

export const NOTHING = newFolder();

export const kindOf = ({ before, after }: Change): FileChangeKind =>
  before ? (after ? "modified" : "removed") : "added";

export function sameContent({ before, after }: Change): boolean {
  if (before?.kind === "link") return after?.kind === "link" && before.target === after.target;
  return after?.kind === "file" && before?.digest === after.digest;
}

const isExecutable = (stored: StoredLeaf | undefined) => stored?.kind === "file" && stored.executable;

const made = new WeakMap<StoredFolder, WeakMap<StoredFolder, Promise<Changes>>>();

/** Made once for as long as both archives stay open. */
export function changesBetween(before: StoredFolder, after: StoredFolder): Promise<Changes> {
  const byStart = made.get(after) ?? new WeakMap<StoredFolder, Promise<Changes>>();
  const changes = byStart.get(before) ?? compare(before, after, pacer());
  made.set(after, byStart.set(before, changes));
  return changes;
}

function namesIn(before: Map<string, unknown>, after: Map<string, unknown>): string[] {
  const names = [...after.keys()];
  for (const name of before.keys()) if (!after.has(name)) names.push(name);
  return names.sort();
}

async function compare(before: StoredFolder, after: StoredFolder, pause: Pause): Promise<Changes> {
  const totals = { added: 0, removed: 0, modified: 0 };
  const changes: Changes = { folders: new Map(), leaves: new Map(), totals };
  for (const name of namesIn(before.folders, after.folders)) {
    const inner = await compare(
      before.folders.get(name) ?? NOTHING,
      after.folders.get(name) ?? NOTHING,
      pause,
    );
    if (inner.folders.size + inner.leaves.size > 0) changes.folders.set(name, inner);
    for (const kind of ["added", "removed", "modified"] as const) totals[kind] += inner.totals[kind];
    await pause();
  }
  for (const name of namesIn(before.leaves, after.leaves)) {
    await pause();
    const change = { before: before.leaves.get(name), after: after.leaves.get(name) };
    if (sameContent(change) && isExecutable(change.before) === isExecutable(change.after)) continue;
    changes.leaves.set(name, change);
    totals[kindOf(change)]++;
  }
  return changes;
}

export function* eachChange({ folders, leaves }: Changes, prefix = ""): Generator<[string, Change]> {
  for (const [name, change] of leaves) yield [prefix + name, change];
  for (const [name, inner] of folders) yield* eachChange(inner, `${prefix}${name}/`);
}
