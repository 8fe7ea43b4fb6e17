import type { ListedFile } from "@/lib/contracts/api/run-files";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "@/lib/formats/wording";

/** Names are kept as they were written, and never reach the disk. */
export interface Tree<Leaf, Totals> {
  folders: Map<string, Tree<Leaf, Totals>>;
  leaves: Map<string, Leaf>;
  totals: Totals;
}

export interface StoredFile {
  kind: "file";
  /** Where its content begins, in the file that holds all of the archive's. */
  offset: number;
  bytes: number;
  digest: string;
  executable: boolean;
  hasNul: boolean;
}

export type StoredLeaf = StoredFile | { kind: "link"; target: string };
export type StoredFolder = Tree<StoredLeaf, { files: number; bytes: number }>;

export const newFolder = (): StoredFolder => ({
  folders: new Map(),
  leaves: new Map(),
  totals: { files: 0, bytes: 0 },
});

export const pathNames = (path: string) => path.split("/").filter((name) => name !== "");

export function folderAt<Leaf, Totals>(root: Tree<Leaf, Totals>, names: string[]) {
  return names.reduce<Tree<Leaf, Totals> | undefined>((folder, name) => folder?.folders.get(name), root);
}

export function leafAt<Leaf>(root: Tree<Leaf, unknown>, path: string): Leaf | undefined {
  const names = pathNames(path);
  return folderAt(root, names.slice(0, -1))?.leaves.get(names.at(-1) ?? "");
}

export const noSuch = (what: string, path: string) =>
  new Refusal("not-found", `There is no ${what} ${quote(path)}.`);

/** Folders come first. */
export function pageOfFolder<Leaf, Totals, LeafItem>(
  { folders, leaves }: Tree<Leaf, Totals>,
  { offset, limit }: Paging,
  describe: (leaf: Leaf) => LeafItem,
): Page<{ name: string } & (LeafItem | ({ kind: "folder" } & Totals))> {
  const end = offset + limit;
  return {
    items: [
      ...slice(folders, offset, end).map(([name, { totals }]) => ({
        kind: "folder" as const,
        name,
        ...totals,
      })),
      ...slice(leaves, offset - folders.size, end - folders.size).map(([name, leaf]) => ({
        name,
        ...describe(leaf),
      })),
    ],
    nextOffset: end < folders.size + leaves.size ? end : null,
  };
}

function slice<Item>(items: Iterable<Item>, start: number, end: number): Item[] {
  const taken: Item[] = [];
  let index = 0;
  for (const item of items) {
    if (index >= end) break;
    if (index++ >= start) taken.push(item);
  }
  return taken;
}

export const describeStored = (stored: StoredLeaf): ListedFile =>
  stored.kind === "link"
    ? { kind: "link", bytes: 0, executable: false, target: stored.target }
    : { kind: "file", bytes: stored.bytes, executable: stored.executable, target: null };

/** Those nearest the root come first. A folder that `enters` turns down is passed over whole. */
export function* eachLeaf<Leaf, Totals>(
  root: Tree<Leaf, Totals>,
  enters: (name: string, folder: Tree<Leaf, Totals>) => boolean,
): Generator<[string, Leaf]> {
  const waiting = [{ prefix: "", folder: root }];
  for (const { prefix, folder } of waiting) {
    for (const [name, leaf] of folder.leaves) yield [prefix + name, leaf];
    for (const [name, inner] of folder.folders)
      if (enters(name, inner)) waiting.push({ prefix: `${prefix}${name}/`, folder: inner });
  }
}
