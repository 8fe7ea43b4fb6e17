import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import type { BlobStore } from "@/lib/blobs";
import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { namedBlobs } from "./named";
import { isForeign, seizeStore, type Stores } from "./owner";

export interface AdoptOptions {
  /** Go on though the store is another installation's, or files are missing. */
  force: boolean;
  onProgress?: (files: number) => void;
}

/** False if the file is damaged. */
async function copy(from: BlobStore, to: BlobStore, sha256: string): Promise<boolean> {
  const file = path.join(to.scratchDir, sha256);
  const digest = createHash("sha256");
  await pipeline(async function* () {
    for await (const chunk of (await from.get(sha256)) as AsyncIterable<Buffer>) {
      digest.update(chunk);
      yield chunk;
    }
  }, createWriteStream(file));
  const sound = digest.digest("hex") === sha256;
  await (sound ? to.put(file, sha256) : rm(file));
  return sound;
}

/**
 * Makes a store this database's, once it holds all that the database names. What it lacks is copied from `folder`,
 * which is left as it is. If it is cut short, it can be run again.
 */
export async function adoptStore(stores: Stores, folder: BlobStore, { force, onProgress }: AdoptOptions) {
  const { db, blobs } = stores;
  if (!force && (await isForeign(stores))) {
    throw new Refusal(
      "conflict",
      `The file store ${blobs.place} belongs to another installation. If that one is gone for good, add --force.`,
    );
  }
  const result = { place: blobs.place, files: 0, copied: 0, missing: [] as string[] };
  for await (const { sha256, bytes } of namedBlobs(db)) {
    result.files++;
    onProgress?.(result.files);
    if ((await blobs.size(sha256)) === bytes) continue;
    if ((await folder.size(sha256)) === bytes && (await copy(folder, blobs, sha256))) result.copied++;
    else result.missing.push(sha256);
  }
  const { missing } = result;
  if (missing.length > 0 && !force) {
    throw new Refusal(
      "conflict",
      `The database names ${counted(missing.length, "file")} that neither ${blobs.place} nor the data folder holds whole, such as ${missing[0]}. Copy the old store's files there first, or add --force to go on without them.`,
    );
  }
  await seizeStore(stores);
  return result;
}
