import { gunzipSync, inflateRawSync } from "node:zlib";

const maxOutputLength = 256 * 1024 * 1024;
const BLOCK = 512;

const startsWith = (bytes, mark, at = 0) => bytes.toString("latin1", at, at + mark.length) === mark;
const field = (bytes, from, length) => bytes.toString("utf8", from, from + length).split("\0", 1)[0];

function* tarMembers(bytes) {
  for (let at = 0, longName; at + BLOCK <= bytes.length && bytes[at] !== 0;) {
    const size = parseInt(field(bytes, at + 124, 12), 8);
    if (!(size >= 0)) throw new Error("a member has no size");
    const content = bytes.subarray(at + BLOCK, at + BLOCK + size);
    const type = field(bytes, at + 156, 1);
    const prefix = startsWith(bytes, "ustar\0", at + 257) ? field(bytes, at + 345, 155) : "";
    if (type === "" || type === "0")
      yield [longName ?? `${prefix && `${prefix}/`}${field(bytes, at, 100)}`, content];
    longName = { L: () => field(content, 0, size), x: () => /\d+ path=(.*)\n/.exec(content.toString())?.[1] }[
      type
    ]?.();
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
}

function* zipMembers(bytes) {
  const end = bytes.lastIndexOf("PK\x05\x06", undefined, "latin1");
  let at = bytes.readUInt32LE(end + 16);
  if (!startsWith(bytes, "PK\x01\x02", at)) throw new Error("it has no directory");
  while (startsWith(bytes, "PK\x01\x02", at)) {
    const [flags, method] = [8, 10].map((offset) => bytes.readUInt16LE(at + offset));
    const [name, extra, comment] = [28, 30, 32].map((offset) => bytes.readUInt16LE(at + offset));
    const local = bytes.readUInt32LE(at + 42);
    const from = local + 30 + bytes.readUInt16LE(local + 26) + bytes.readUInt16LE(local + 28);
    const stored = bytes.subarray(from, from + bytes.readUInt32LE(at + 20));
    if (flags & 1 || (method !== 0 && method !== 8))
      throw new Error("it is encrypted, or packed in another way");
    yield [field(bytes, at + 46, name), method === 0 ? stored : inflateRawSync(stored, { maxOutputLength })];
    at += 46 + name + extra + comment;
  }
}

function* gzipMember(bytes) {
  yield ["", gunzipSync(bytes, { maxOutputLength })];
}

/** What gives an archive's members as [name, content], and throws where it cannot. Undefined for any other file. */
export function openerOf(bytes) {
  if (startsWith(bytes, "\x1f\x8b")) return gzipMember;
  if (startsWith(bytes, "PK\x03\x04")) return zipMembers;
  if (startsWith(bytes, "ustar", 257)) return tarMembers;
}

const CLOSED = [
  "\xfd7zXZ\0",
  "BZh",
  "\x28\xb5\x2f\xfd",
  "7z\xbc\xaf",
  "Rar!\x1a",
  "\x04\x22\x4d\x18",
  "PAR1",
];

/** xz, bzip2, Zstandard, 7z, RAR, LZ4 and Parquet, which Node cannot open. */
export const isClosed = (bytes) => CLOSED.some((mark) => startsWith(bytes, mark));
