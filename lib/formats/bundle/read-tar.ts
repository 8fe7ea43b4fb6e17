import { Readable } from "node:stream";
import { extract, type Header } from "tar-stream";
import type { BundleLimits } from "@/lib/contracts/bundle-limits";
import { messageOf } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { checkTarBytes } from "./budget";
import { metered } from "./chunks";
import { damaged } from "./damaged";
import type { ArchiveEntry, Chunks } from "./types";

const BLOCK_BYTES = 512;

export async function* readTar(source: Chunks, limits: BundleLimits): AsyncGenerator<ArchiveEntry> {
  let length = 0;
  const input = Readable.from(
    metered(source, (total) => checkTarBytes((length = total), limits)),
    { highWaterMark: 1 },
  );
  const parser = extract();
  // tar-stream copies a global header's every key for each later header, so a small archive could cost hours.
  // It has no option against that. In practice such a header holds only git's commit id.
  Object.defineProperty(parser, "_paxGlobal", { get: () => null, set: () => undefined });
  const entries = parser[Symbol.asyncIterator]();
  input.on("error", (error) => parser.destroy(error)).pipe(parser as unknown as NodeJS.WritableStream);

  // What the source threw is not the archive's fault, and passes through as it is.
  const explain = (error: unknown) =>
    input.errored ?? damaged(`tar reports ${quote(messageOf(error))}`, error);
  async function* contentOf(entry: Chunks) {
    try {
      yield* entry;
    } catch (error) {
      throw explain(error);
    }
  }

  try {
    let end = 0;
    for (;;) {
      const next = await entries.next().catch((error: unknown) => Promise.reject(explain(error)));
      if (next.done) break;
      const { header } = next.value;
      if (!Number.isSafeInteger(header.size)) throw damaged(`${quote(header.name)} has an impossible size`);
      end = next.value.offset + BLOCK_BYTES + (header.type === "directory" ? 0 : header.size);
      yield toEntry(header, contentOf(next.value as Chunks));
      next.value.resume();
    }
    if (input.errored) throw input.errored;
    // A plain tar that was cut between two files is whole but for the blocks of zeros that end it.
    if (length < Math.ceil(end / BLOCK_BYTES) * BLOCK_BYTES + 2 * BLOCK_BYTES)
      throw damaged("its end is missing");
  } finally {
    input.destroy();
    parser.destroy();
  }
}

function toEntry(header: Header, content: Chunks): ArchiveEntry {
  const { name } = header;
  const { mtime } = (header.pax ?? {}) as { mtime?: string };
  const attributes = { mode: header.mode, modifiedSec: mtime === undefined ? undefined : Number(mtime) };
  const sparse = Object.keys(header.pax ?? {}).some((key) => key.startsWith("GNU.sparse."));
  switch (sparse ? null : header.type) {
    case "file":
    case "contiguous-file":
      // Old tars mark a folder only by the slash.
      if (name.endsWith("/") && header.size === 0) return { name, kind: "folder" };
      return { name, kind: "file", bytes: header.size, content, ...attributes };
    case "directory":
      return { name, kind: "folder", ...attributes };
    case "symlink":
      return { name, kind: "link", target: header.linkname ?? "" };
    case "link":
      return { name, kind: "hard-link", target: header.linkname ?? "" };
    case "character-device":
    case "block-device":
      return { name, kind: "special", what: "a device" };
    case "fifo":
      return { name, kind: "special", what: "a named pipe" };
    default:
      return { name, kind: "special", what: "a sparse file (from tar --sparse) or another special entry" };
  }
}
