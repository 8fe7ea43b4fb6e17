import { createWriteStream } from "node:fs";
import { mkdtemp, open, rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { BlobStore } from "@/lib/blobs";
import type { BackupVisitor } from "@/lib/formats/backup/read";

/** Lets `work` store blobs. If it fails, those that the store did not have before are taken out again. */
export async function addingBlobs<Result>(
  blobs: BlobStore,
  work: (add: NonNullable<BackupVisitor["blob"]>) => Promise<Result>,
): Promise<Result> {
  const dir = await mkdtemp(path.join(blobs.scratchDir, "restore-"));
  const file = path.join(dir, "blob");
  const added = await open(path.join(dir, "added"), "w+");
  try {
    return await work(async (sha256, content, isSound) => {
      await pipeline(content, createWriteStream(file));
      if (!isSound()) return;
      if (!(await blobs.has(sha256))) await added.write(`${sha256}\n`);
      await blobs.put(file, sha256);
    });
  } catch (error) {
    try {
      for await (const sha256 of added.readLines({ start: 0, autoClose: false })) await blobs.remove(sha256);
    } catch {
      // The store is down, which `error` is likely to say. The next restore takes up what is left.
    }
    throw error;
  } finally {
    await added.close();
    await rm(dir, { recursive: true, force: true });
  }
}
