import { createReadStream } from "node:fs";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";
import { MAX_SNAPSHOT_BYTES, snapshotTooLarge } from "@/lib/formats/snapshot";

/** Reads as a stream, since a pipe has no size to check beforehand. */
export async function readSnapshotFile(file: string, name: string): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === "-"
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_SNAPSHOT_BYTES) break;
      chunks.push(chunk);
    }
  } catch (cause) {
    const reason = hasCode(cause, "ENOENT")
      ? "there is no such file"
      : hasCode(cause, "EISDIR")
        ? "it is a folder"
        : messageOf(cause);
    throw new Refusal("invalid", `Cannot read ${name}: ${reason}.`, { cause });
  }
  if (size > MAX_SNAPSHOT_BYTES) throw snapshotTooLarge(name);
  return Buffer.concat(chunks);
}
