import { isUtf8 } from "node:buffer";
import { constants } from "node:fs";
import { open, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import type { BundleLimits } from "@/lib/contracts/bundle-limits";
import { isRefusal, messageOf, Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { checkExpansion } from "./budget";
import { damaged } from "./damaged";
import type { ArchiveEntry, Chunks } from "./types";
import { openZip } from "./zip-file";

const UTF8_FLAG = 0x800;
const METHOD_NAMES: Record<number, string> = {
  9: "Deflate64",
  12: "bzip2",
  14: "LZMA",
  93: "Zstandard",
  95: "xz",
};

export async function* readZip(file: string, limits: BundleLimits): AsyncGenerator<ArchiveEntry> {
  const packedBytes = (await stat(file)).size;
  let unpackedBytes = 0;
  let claimedBytes = 0;
  function charge({ compressedSize, uncompressedSize }: Entry): void {
    // Entries that share their data would have us inflate the same bytes thousands of times.
    claimedBytes += compressedSize;
    if (claimedBytes > packedBytes) throw damaged("its files claim more bytes than it has");
    checkExpansion((unpackedBytes += uncompressedSize), packedBytes, limits);
  }

  const handle = await open(file, "r");
  try {
    const zip = await openZip(handle, packedBytes);
    for await (const entry of zip.eachEntry()) {
      const name = nameOf(entry);
      const content = contentOf(zip, entry, name, () => charge(entry));
      const type = (entry.externalFileAttributes >>> 16) & constants.S_IFMT;
      if (name.endsWith("/") || type === constants.S_IFDIR) {
        yield { name, kind: "folder" };
      } else if (type === constants.S_IFLNK) {
        const readable = entry.uncompressedSize <= limits.maxPathBytes;
        yield { name, kind: "link", target: readable ? (await buffer(content)).toString() : "" };
      } else if (type === constants.S_IFCHR || type === constants.S_IFBLK) {
        yield { name, kind: "special", what: "a device" };
      } else if (type === constants.S_IFIFO || type === constants.S_IFSOCK) {
        yield { name, kind: "special", what: "a named pipe or a socket" };
      } else {
        yield { name, kind: "file", bytes: entry.uncompressedSize, content };
      }
    }
  } catch (error) {
    throw explain(error, "its list of files");
  } finally {
    await handle.close();
  }
}

/** macOS and Linux write UTF-8 names without the flag that says so. */
function nameOf({ generalPurposeBitFlag, fileNameRaw, extraFields }: Entry): string {
  const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
  return yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, true).replaceAll("\\", "/");
}

async function* contentOf(
  zip: ZipFile,
  entry: Entry,
  name: string,
  charge: () => void,
): AsyncGenerator<Uint8Array> {
  if (entry.isEncrypted()) throw encrypted(quote(name));
  if (!entry.canDecodeFileData()) {
    const method = METHOD_NAMES[entry.compressionMethod] ?? `method ${entry.compressionMethod}`;
    throw new Refusal(
      "unsupported-type",
      `${quote(name)} is compressed with ${method}. Zip it with the standard method (Deflate), or send a tar.gz.`,
    );
  }
  charge();
  let checksum = 0;
  try {
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as Chunks) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
  } catch (error) {
    throw explain(error, quote(name));
  }
  if (checksum !== entry.crc32) throw damaged(`${quote(name)} does not match its checksum`);
}

const encrypted = (what: string) =>
  new Refusal("invalid", `${what} is encrypted. Make the zip again without a password.`);

function explain(error: unknown, part: string): unknown {
  // A failed system call is the fault of our disk, not of the archive.
  if (isRefusal(error) || (error instanceof Error && "syscall" in error)) return error;
  const reason = messageOf(error);
  if (reason.includes("encryption")) return encrypted("The zip");
  if (/bytes in the stream|size mismatch/.test(reason))
    return damaged(`a size in ${part} is not the true one`, error);
  return damaged(`${part} cannot be read (${quote(reason)})`, error);
}
