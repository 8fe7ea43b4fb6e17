import { createReadStream } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import type { BlobStore } from "@/lib/blobs";
import { hasCode } from "@/lib/contracts/errors";
import { readTables } from "@/lib/db/transfer/catalog";
import { writeBackup, type BackupPiece } from "@/lib/formats/backup/write";
import { holdingBlobs } from "../storage/hold";
import { dumpDatabase, type Dumped } from "./dump";
import type { Installation } from "./installation";
import type { PortalKeys } from "./keys";

/** A backup's bytes. Nothing is begun until they are read, and all is let go of when the reader stops. */
export const streamBackup = (source: Installation, keys: PortalKeys) => writeBackup(pieces(source, keys));

async function* pieces(source: Installation, keys: PortalKeys): AsyncGenerator<BackupPiece> {
  // A schema from before the collector has no table for holds, and no portal that would heed one.
  const canHold = (await readTables(source.db)).has("blob_holds");
  const dir = await mkdtemp(path.join(source.blobs.scratchDir, "backup-"));
  const ended = new AbortController();
  const allRead = new Promise((resolve) => ended.signal.addEventListener("abort", resolve));
  const dumped = new Readable({ objectMode: true, read: () => undefined });

  async function dump(): Promise<void> {
    await dumpDatabase(source, keys, { dir, signal: ended.signal, emit: (item) => dumped.push(item) });
    dumped.push(null);
    await allRead;
  }
  const dumping = (canHold ? holdingBlobs(source, "a backup", dump) : dump()).catch((error: Error) =>
    dumped.destroy(error),
  );

  try {
    for await (const item of dumped as AsyncIterable<Dumped>) {
      if (item.kind === "manifest") yield item;
      else if (item.kind === "blobs") yield* blobPieces(source.blobs, item.file);
      else {
        yield { ...item, gzipped: await readFile(item.file) };
        await rm(item.file);
      }
    }
  } finally {
    ended.abort();
    await dumping;
    await rm(dir, { recursive: true, force: true });
  }
}

async function* blobPieces(blobs: BlobStore, list: string): AsyncGenerator<BackupPiece> {
  let rest = "";
  for await (const text of createReadStream(list, "latin1") as AsyncIterable<string>) {
    const names = (rest + text).split("\n");
    rest = names.pop()!;
    for (const sha256 of names) {
      const bytes = await blobs.size(sha256);
      yield bytes === null
        ? { kind: "lost", sha256 }
        : { kind: "blob", sha256, bytes, content: contentOf(blobs, sha256, bytes) };
    }
  }
}

/** One damaged file must not stand in the way of every backup. Zeros fill its place, and it is counted as lost. */
async function* contentOf(blobs: BlobStore, sha256: string, bytes: number): AsyncGenerator<Uint8Array> {
  let left = bytes;
  try {
    for await (const chunk of (await blobs.get(sha256)) as AsyncIterable<Uint8Array>) {
      left -= chunk.length;
      yield chunk;
    }
  } catch (error) {
    if (!hasCode(error, "ENOENT", "EIO") && !hasCode((error as Error).cause, "EBADMSG")) throw error;
    const zeros = Buffer.alloc(65536);
    for (; left > 0; left -= zeros.length) yield zeros.subarray(0, left);
  }
}
