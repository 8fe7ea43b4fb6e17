import { Readable } from "node:stream";
import { isJunk, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { BundleQuota } from "./budget";
import { peek } from "./chunks";
import { freeze } from "./freeze";
import { gunzip } from "./gunzip";
import { checkPath, relativePath } from "./paths";
import { readTar } from "./read-tar";
import { stripToRoot } from "./root";
import type { Chunks, FreezeOptions, FrozenBundle, Item } from "./types";

/** A path's new content, or null to remove it. */
export type Amendment = readonly [path: string, content: Uint8Array | null];

const refuse = (message: string) => new Refusal("invalid", message);

function byPath(amendments: readonly Amendment[], { limits, manifest }: FreezeOptions) {
  const changes = new Map<string, Uint8Array | null>();
  for (const [typed, content] of amendments) {
    const path = relativePath(typed);
    checkPath(path, limits);
    if (typed.endsWith("/")) throw refuse(`${quote(typed)} is a folder's name. Name a file in it.`);
    if (isJunk(path)) throw refuse(`A file named ${quote(path)} is left out of every bundle. Rename it.`);
    if (changes.has(path)) throw refuse(`${quote(path)} is changed twice. Keep one change.`);
    if (path === manifest && !content) throw refuse(`${manifest} cannot be removed.`);
    changes.set(path, content);
  }
  return changes;
}

/** A canonical archive with some files written or removed. It gets the hash that a folder of those files would. */
export async function amendBundle(
  archive: Chunks,
  amendments: readonly Amendment[],
  options: FreezeOptions,
): Promise<FrozenBundle> {
  const { scratchDir, limits } = options;
  const { all, release } = await peek(archive, 1);
  try {
    const changes = byPath(amendments, options);
    return await freeze({ scratchDir, maxArchiveBytes: Infinity }, async (spool) => {
      const budget = new BundleQuota(limits);
      const items: Item[] = [];
      const replaced = new Set<string>();
      for await (const entry of readTar(gunzip(all), limits)) {
        const path = entry.name;
        if (changes.has(path)) replaced.add(path);
        else if (entry.kind === "file") {
          budget.addFile(path, entry.bytes);
          items.push(await spool.append(path, entry.content));
        } else if (entry.kind === "link") {
          budget.addFile(path, 0);
          items.push({ kind: "link", path, target: entry.target });
        }
      }
      for (const [path, content] of changes) {
        if (content) {
          budget.addFile(path, content.length);
          items.push(await spool.append(path, Readable.from([content])));
        } else if (!replaced.has(path)) throw refuse(`There is no file ${quote(path)} to remove.`);
      }
      return stripToRoot(items, options);
    });
  } finally {
    release();
  }
}

export type Archived = { target: string } | { bytes: number; content: Buffer | null };

/** One file or link of a canonical archive. A file past `maxBytes` comes with no content. */
export async function readArchived(
  archive: Chunks,
  path: string,
  { limits, maxBytes }: { limits: BundleLimits; maxBytes: number },
): Promise<Archived | null> {
  for await (const entry of readTar(gunzip(archive), limits)) {
    if (entry.name !== path.normalize("NFC")) continue;
    if (entry.kind === "link") return { target: entry.target };
    if (entry.kind !== "file") break;
    if (entry.bytes > maxBytes) return { bytes: entry.bytes, content: null };
    const chunks: Uint8Array[] = [];
    for await (const chunk of entry.content) chunks.push(chunk);
    return { bytes: entry.bytes, content: Buffer.concat(chunks) };
  }
  return null;
}
