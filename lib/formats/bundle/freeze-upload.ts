import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { isJunk, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { BundleQuota, checkArchiveBytes, checkExpansion } from "./budget";
import { metered, peek } from "./chunks";
import { freeze } from "./freeze";
import { gunzip } from "./gunzip";
import { checkPath, isAbsolute, linkTarget, relativePath, specialFile } from "./paths";
import { readTar } from "./read-tar";
import { readZip } from "./read-zip";
import { stripToRoot } from "./root";
import { formatOf, SNIFF_BYTES, unsupported, type ArchiveFormat } from "./sniff";
import type { FileSpool } from "./spool";
import { BundleTree } from "./tree";
import type { ArchiveEntry, Chunks, FreezeOptions, FrozenBundle, Item, SpooledFile } from "./types";

/**
 * Freezes a zip, tar.gz or tar, told apart by content. An error from `source` passes through as it is, and
 * after a refusal its iterator is closed unread.
 */
export async function freezeUpload(source: Chunks, options: FreezeOptions): Promise<FrozenBundle> {
  const { scratchDir, limits, manifest } = options;
  const upload = metered(source, (total) => checkArchiveBytes(total, limits.maxUploadBytes));
  const { head, all, release } = await peek(upload, SNIFF_BYTES);
  try {
    const format = formatOf(head);
    if (!format) throw unsupported(head, manifest);
    // Our quick compression may come out larger than the sender's, which is no reason to refuse.
    return await freeze({ scratchDir, maxArchiveBytes: Infinity }, async (spool, workDir) =>
      stripToRoot(await collect(entriesOf(format, all, workDir, options), spool, limits), options),
    );
  } finally {
    release();
  }
}

async function* entriesOf(
  format: ArchiveFormat,
  chunks: Chunks,
  workDir: string,
  { limits, manifest }: FreezeOptions,
): AsyncGenerator<ArchiveEntry> {
  if (format === "zip") {
    // A zip's list of files is at its end.
    const file = join(workDir, "upload.zip");
    await writeFile(file, chunks, { flag: "wx" });
    // That list alone shows most faults, so it is read through before anything is inflated.
    await collect(readZip(file, limits), UNREAD, limits);
    yield* readZip(file, limits);
    await rm(file);
  } else if (format === "gzip") {
    const inflated = gunzip(chunks, (unpacked, packed) => checkExpansion(unpacked, packed, limits));
    const { head, all, release } = await peek(inflated, SNIFF_BYTES);
    try {
      if (formatOf(head) !== "tar") throw notTar(manifest);
      yield* readTar(all, limits);
    } finally {
      release();
    }
  } else {
    yield* readTar(chunks, limits);
  }
}

const UNREAD: Pick<FileSpool, "append"> = {
  append: (path) => Promise.resolve({ kind: "file", path, bytes: 0, sha256: "", offset: 0 }),
};

const notTar = (manifest: string) =>
  new Refusal(
    "unsupported-type",
    `The upload is compressed with gzip, but what is inside is not a tar. Send a zip or tar.gz of the folder that holds ${manifest}.`,
  );

async function collect(
  entries: AsyncIterable<ArchiveEntry>,
  spool: Pick<FileSpool, "append">,
  limits: BundleLimits,
): Promise<Item[]> {
  const budget = new BundleQuota(limits);
  const tree = new BundleTree<SpooledFile>();
  const items = new Map<string, Item>();

  async function toItem(entry: ArchiveEntry, path: string): Promise<Item> {
    switch (entry.kind) {
      case "file":
        budget.addFile(path, entry.bytes);
        return spool.append(path, entry.content);
      case "folder":
        return { kind: "folder", path };
      case "link":
        budget.addFile(path, 0);
        return { kind: "link", path, target: linkTarget(path, entry.target, limits) };
      case "hard-link": {
        const original = originalOf(path, entry.target, items);
        budget.addFile(path, original.kind === "file" ? original.bytes : 0);
        return { ...original, path };
      }
      case "special":
        throw specialFile(path, entry.what);
    }
  }

  for await (const entry of entries) {
    const path = relativePath(entry.name);
    budget.addEntry(path);
    if (isJunk(path) || (path === "" && entry.kind === "folder")) continue;
    checkPath(path, limits);
    const item = await toItem(entry, path);
    for (const folder of tree.add(item)) budget.addFolder(folder);
    items.set(path, item);
  }
  return [...items.values()];
}

function originalOf(path: string, target: string, items: Map<string, Item>): Item {
  const outside = isAbsolute(target) || target.split(/[/\\]/).includes("..");
  const original = outside ? undefined : items.get(relativePath(target));
  if (original && original.kind !== "folder") return original;
  throw new Refusal(
    "invalid",
    `The hard link ${quote(path)} points to ${quote(target)}, which is not a file in the archive. Replace it with a copy of the file.`,
  );
}
