import { mkdir, mkdtemp, open, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Refusal } from "@/lib/contracts/errors";
import { formatBytes, quote } from "../wording";
import { contentHash, sortByPath } from "./content-hash";
import { readWhole, FileSpool } from "./spool";
import { BundleTree } from "./tree";
import type { FrozenBundle, Item, Naming, SpooledFile } from "./types";
import { writeArchive } from "./write-archive";

export interface Contents {
  items: Item[];
  notices: string[];
}

/** Owns the scratch folder in which `gather` spools a bundle's contents: it outlives this call only on success. */
export async function freeze(
  { scratchDir, maxArchiveBytes, naming }: { scratchDir: string; maxArchiveBytes: number; naming?: Naming },
  gather: (spool: FileSpool, workDir: string) => Promise<Contents>,
): Promise<FrozenBundle> {
  await mkdir(scratchDir, { recursive: true });
  const workDir = await mkdtemp(join(resolve(scratchDir), "bundle-"));
  const dispose = () => rm(workDir, { recursive: true, force: true });
  try {
    const spool = await FileSpool.create(join(workDir, "contents"));
    let contents: Contents;
    try {
      contents = await gather(spool, workDir);
      await spool.flush();
    } finally {
      await spool.close();
    }

    const items = sortByPath(contents.items);
    const tree = BundleTree.of(items, naming);
    tree.checkLinks();
    const archivePath = join(workDir, "bundle.tar.gz");
    const files = items
      .filter(({ kind }) => kind !== "folder")
      .map((item) => ({ path: item.path, bytes: item.kind === "file" ? item.bytes : 0 }));
    return {
      hash: contentHash(items),
      archivePath,
      ...(await writeArchive(items, spool.path, archivePath, maxArchiveBytes)),
      bytes: files.reduce((sum, file) => sum + file.bytes, 0),
      files,
      notices: contents.notices,
      readFile: (path, maxBytes) =>
        readSpooled(spool.path, tree.fileAt(naming === "exact" ? path : path.normalize("NFC")), maxBytes),
      dispose,
    };
  } catch (error) {
    await dispose();
    throw error;
  }
}

async function readSpooled(spoolPath: string, file: SpooledFile | null, maxBytes: number) {
  if (!file) return null;
  if (file.bytes > maxBytes) {
    throw new Refusal(
      "too-large",
      `${quote(file.path)} is larger than ${formatBytes(maxBytes)}. Shorten it.`,
    );
  }
  const spool = await open(spoolPath, "r");
  try {
    return await readWhole(spool, file.offset, file.bytes);
  } finally {
    await spool.close();
  }
}
