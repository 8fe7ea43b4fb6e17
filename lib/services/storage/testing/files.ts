import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { sha256 } from "@/lib/formats/signature";

export function scratchFile(blobs, content) {
  const file = path.join(blobs.scratchDir, randomUUID());
  writeFileSync(file, content);
  return file;
}

/** Stores a file that no row names, and gives its name. */
export async function putStray(blobs, content) {
  await blobs.put(scratchFile(blobs, content), sha256(content));
  return sha256(content);
}

export const namesOf = (files) =>
  Readable.from(files)
    .map((file) => file.sha256)
    .toArray();
