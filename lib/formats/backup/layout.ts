import { createHash } from "node:crypto";
import type { Chunks } from "../bundle/types";

/** A backup is a tar of these, in this order: the manifest, tables' parts, blobs, the contents, the checksum. */
export const MANIFEST = "manifest.json";
export const CONTENTS = "contents.json";
export const CHECKSUM = "checksum";

/** A table goes by its place in the manifest. Its name is only for whoever lists the tar. */
export const partName = (place: number, table: string, part: number) =>
  `tables/${place}-${table.replace(/\W/g, "_")}/${String(part).padStart(6, "0")}.jsonl.gz`;
export const PART = /^tables\/(\d+)-\w+\/\d+\.jsonl\.gz$/;

export const blobName = (sha256: string) => `blobs/${sha256}`;
export const BLOB = /^blobs\/([0-9a-f]{64})$/;

/** The SHA-256 of what `sha256sum` prints for all the files, in their order. */
export class Checksum {
  readonly #all = createHash("sha256");
  /** The hash of the last file that was read to its end. */
  last = "";

  async *add(name: string, content: Chunks | Uint8Array[]): AsyncGenerator<Uint8Array> {
    const hash = createHash("sha256");
    for await (const chunk of content) {
      hash.update(chunk);
      yield chunk;
    }
    this.last = hash.digest("hex");
    this.#all.update(`${this.last}  ${name}\n`);
  }

  end = () => `${this.#all.digest("hex")}\n`;
}
