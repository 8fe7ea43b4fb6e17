import { Inflate } from "fflate";
import { decompress } from "fzstd";
import { Refusal } from "@/lib/contracts/errors";
import { printable } from "../../wording";
import type { InputFile } from "../input";
import { checkSize, MAX_ARCHIVE_BYTES, MAX_TEXT_BYTES, type UnpackingRoom } from "../limits";
import { unpackingRefusal } from "./damaged";
import { memberPath } from "./paths";

// fflate's own zip reader can neither unpack Zstandard, which Inspect writes, nor check a CRC.

const [END, END_64, LOCATOR_64, ENTRY] = [0x06054b50, 0x06064b50, 0x07064b50, 0x02014b50];
const [STORED, DEFLATE, ZSTANDARD] = [0, 8, 93];
const IN_ZIP_64 = 0xffffffff;
/** So that a file which lies about its size is stopped within 16 MB. */
const SLICE_BYTES = 16 * 1024;

interface Member {
  name: string;
  encrypted: boolean;
  method: number;
  crc: number;
  size: number;
  packed: number;
  offset: number;
}

/** Lists a zip's files, and unpacks each only when it is read. */
export function zipMembers(bytes: Uint8Array, path: string, allowance: UnpackingRoom): InputFile[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const read = (member: Member, name: string) => {
    checkSize(name, member.size, member.method === ZSTANDARD ? MAX_TEXT_BYTES : MAX_ARCHIVE_BYTES);
    allowance.spend(member.size);
    try {
      const start =
        member.offset +
        30 +
        view.getUint16(member.offset + 26, true) +
        view.getUint16(member.offset + 28, true);
      const content = unpack(bytes.subarray(start, start + member.packed), member, path);
      if (content.length !== member.size || crc32(content) !== member.crc) throw new Error("Wrong checksum");
      return content;
    } catch (cause) {
      throw unpackingRefusal(path, cause);
    }
  };
  try {
    return directoryOf(view, bytes, allowance)
      .filter(({ name }) => !name.endsWith("/"))
      .map((member) => {
        const name = memberPath(path, member.name);
        return {
          path: name,
          size: member.size,
          read: () => Promise.resolve().then(() => read(member, name)),
        };
      });
  } catch (cause) {
    throw unpackingRefusal(path, cause);
  }
}

function directoryOf(view: DataView, bytes: Uint8Array, allowance: UnpackingRoom): Member[] {
  const u16 = (at: number) => view.getUint16(at, true);
  const u32 = (at: number) => view.getUint32(at, true);
  const u64 = (at: number) => Number(view.getBigUint64(at, true));

  let end = bytes.length - 22;
  while (u32(end) !== END) if (bytes.length - --end > 22 + 0xffff) throw new Error("No directory");
  let [count, at] = [u16(end + 10), u32(end + 16)];
  if (end >= 20 && u32(end - 20) === LOCATOR_64 && u32(u64(end - 12)) === END_64) {
    [count, at] = [u64(u64(end - 12) + 32), u64(u64(end - 12) + 48)];
  }
  allowance.addFiles(count);

  const decoder = new TextDecoder();
  const members = Array.from({ length: count }, () => {
    if (u32(at) !== ENTRY) throw new Error("No such entry");
    const extras = at + 46 + u16(at + 28);
    const extrasEnd = extras + u16(at + 30);
    let wide = extras;
    while (wide < extrasEnd && u16(wide) !== 1) wide += 4 + u16(wide + 2);
    wide -= 4;
    const field = (place: number) => (u32(at + place) === IN_ZIP_64 ? u64((wide += 8)) : u32(at + place));
    const member = {
      name: decoder.decode(bytes.subarray(at + 46, extras)),
      encrypted: (u16(at + 8) & 1) === 1,
      method: u16(at + 10),
      crc: u32(at + 16),
      size: field(24),
      packed: field(20),
      offset: field(42),
    };
    at = extrasEnd + u16(at + 32);
    return member;
  });
  // Files that share their bytes would be unpacked over and over.
  if (members.reduce((sum, { packed }) => sum + packed, 0) > bytes.length)
    throw new Error("Overlapping files");
  return members;
}

function unpack(packed: Uint8Array, { name, encrypted, method, size }: Member, path: string): Uint8Array {
  if (encrypted || ![STORED, DEFLATE, ZSTANDARD].includes(method)) {
    const fault = encrypted
      ? "is locked with a password"
      : "is compressed by a method that cannot be read here";
    throw new Refusal(
      "unsupported-type",
      `${path}: ${printable(name)} ${fault}. Unpack the zip and give the folder.`,
    );
  }
  if (method === STORED) return packed;
  const content = new Uint8Array(size);
  if (size === 0) return content;
  if (method === ZSTANDARD) return decompress(packed, content);
  let filled = 0;
  const inflate = new Inflate((chunk) => {
    content.set(chunk, filled);
    filled += chunk.length;
  });
  for (let at = 0; at < packed.length; at += SLICE_BYTES) {
    inflate.push(packed.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= packed.length);
  }
  return content;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++)
    crc = (CRC_TABLE[(crc ^ (bytes[at] ?? 0)) & 0xff] ?? 0) ^ (crc >>> 8);
  return ~crc >>> 0;
}
