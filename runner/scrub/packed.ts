import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, readSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import type { Readable, Transform } from "node:stream";
import { createGunzip, createInflate, inflateSync } from "node:zlib";
import { MB } from "@/lib/contracts/amounts";
import { hostVariables } from "@/lib/env";
import { openZip } from "@/lib/formats/bundle/zip-file";
import { stepPacer } from "../files/entries";
import { asEnvironment } from "../sandboxes/program";
import type { Scrubber } from "./scrubber";

/** How much is unpacked for one folder, so that a small file of many zeros cannot hold the runner. */
const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;

/** These are slower, so they have an amount of their own, of which each start of a program takes a share. */
const BY_PROGRAMS = { bytes: 512 * MB, bytesAStart: MB / 2, timeoutSec: 120 };

/** Node cannot read these. Each program unpacks its input to its output, in bounded memory. */
const PROGRAMS = {
  xz: ["-dc", "--threads=1", "--memlimit-decompress=256MiB"],
  zstd: ["-dcq", "--memory=256MB"],
  bzip2: ["-dc"],
  lz4: ["-dcq"],
};
type Program = keyof typeof PROGRAMS;

const SMALL_OBJECT_BYTES = MB;

export type Compression = "gzip" | "zlib" | "zip" | "git-pack" | Program | "7z";
export type PackedVerdict = "clean" | "secret" | "unknown";

const SIGNATURES: [Compression, RegExp][] = [
  ["gzip", /^1f8b08/],
  ["zlib", /^78(01|9c|da)/],
  ["zip", /^504b0304/],
  ["git-pack", /^5041434b0000000[23]/],
  ["xz", /^fd377a585a00/],
  ["zstd", /^28b52ffd/],
  ["bzip2", /^425a683[1-9]3141/],
  ["lz4", /^04224d18/],
  ["7z", /^377abcaf271c/],
];

export function packingOf(head: Buffer): Compression | null {
  const hex = head.toString("hex", 0, 8);
  return SIGNATURES.find(([, signature]) => signature.test(hex))?.[0] ?? null;
}

/** Looks inside compressed files, one level deep. */
export class Unpacker {
  readonly #left = { bytes: MAX_UNPACKED_BYTES };
  readonly #leftForPrograms = { bytes: BY_PROGRAMS.bytes };

  constructor(private readonly scrubber: Scrubber) {}

  async search(packing: Compression, file: Buffer, fd: number): Promise<PackedVerdict> {
    if (packing === "7z" || this.#left.bytes <= 0) return "unknown";
    try {
      if (packing === "zip") {
        const handle = await open(file);
        return await this.#zip(handle).finally(() => handle.close());
      }
      if (packing === "git-pack") return await this.#gitPack(file, fd);
      if (packing === "gzip") return await this.#inflate(file, 0, createGunzip());
      if (packing === "zlib") return await this.#inflate(file, 0, createInflate());
      return await this.#run(packing, fd);
    } catch {
      // Damaged, or not what its first bytes said, or its program is not installed.
      return "unknown";
    }
  }

  async #read(content: Readable, left = this.#left): Promise<PackedVerdict> {
    const scanner = this.scrubber.scanner();
    for await (const chunk of content as AsyncIterable<Buffer>) {
      if (scanner.scan(chunk).length > 0) return "secret";
      if ((left.bytes -= chunk.length) < 0) return "unknown";
    }
    return "clean";
  }

  async #inflate(file: Buffer, start: number, inflater: Transform): Promise<PackedVerdict> {
    const source = createReadStream(file, { start }).on("error", (error) => inflater.destroy(error));
    return this.#read(source.pipe(inflater)).finally(() => source.destroy());
  }

  async #run(program: Program, fd: number): Promise<PackedVerdict> {
    if ((this.#leftForPrograms.bytes -= BY_PROGRAMS.bytesAStart) < 0) return "unknown";
    const child = spawn(program, PROGRAMS[program], {
      env: asEnvironment(hostVariables()),
      stdio: [fd, "pipe", "ignore"],
      timeout: BY_PROGRAMS.timeoutSec * 1000,
      killSignal: "SIGKILL",
    });
    await once(child, "spawn");
    const closed = once(child, "close");
    const found = await this.#read(child.stdout!, this.#leftForPrograms);
    if (found !== "clean") child.kill("SIGKILL");
    await closed;
    return found === "clean" && child.exitCode !== 0 ? "unknown" : found;
  }

  async #zip(handle: FileHandle): Promise<PackedVerdict> {
    const zip = await openZip(handle, (await handle.stat()).size);
    let verdict: PackedVerdict = "clean";
    for await (const entry of zip.eachEntry()) {
      // What is stored as it is is scrubbed with the file's own bytes.
      if (entry.compressionMethod === 0 && !entry.isEncrypted()) continue;
      const readable = entry.compressionMethod === 8 && !entry.isEncrypted() && this.#left.bytes > 0;
      const found = readable ? await this.#read(await zip.openReadStreamPromise(entry)) : "unknown";
      if (found === "secret") return found;
      if (found === "unknown") verdict = found;
    }
    return verdict;
  }

  /** See gitformat-pack(5): each object is a head of varying length, then a zlib stream whose length is not given. */
  async #gitPack(file: Buffer, fd: number): Promise<PackedVerdict> {
    const pace = stepPacer();
    let offset = 12;
    for (let left = readAt(fd, 8, 4).readUInt32BE(); left > 0; left--) {
      await pace();
      const { size, headBytes } = objectHead(readAt(fd, offset, 48));
      offset += headBytes;
      if (size > SMALL_OBJECT_BYTES) {
        const inflater = createInflate();
        const verdict = await this.#inflate(file, offset, inflater);
        if (verdict !== "clean") return verdict;
        offset += inflater.bytesWritten;
        continue;
      }
      const { buffer, engine } = inflateSync(readAt(fd, offset, size + (size >> 3) + 256), {
        info: true,
        maxOutputLength: size + 1,
      }) as unknown as { buffer: Buffer; engine: { bytesWritten: number } };
      if (this.scrubber.find(buffer).length > 0) return "secret";
      if ((this.#left.bytes -= size) < 0) return "unknown";
      offset += engine.bytesWritten;
    }
    return "clean";
  }
}

export function readAt(fd: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, offset));
}

const DELTA_FROM_OFFSET = 6;
const DELTA_FROM_NAME = 7;

function objectHead(head: Buffer): { size: number; headBytes: number } {
  let headBytes = 0;
  let byte = head.readUInt8(headBytes++);
  const type = (byte >> 4) & 7;
  let size = byte & 15;
  for (let unit = 16; byte & 128; unit *= 128) {
    byte = head.readUInt8(headBytes++);
    size += (byte & 127) * unit;
  }
  if (type === DELTA_FROM_NAME) headBytes += 20;
  if (type === DELTA_FROM_OFFSET) while (head.readUInt8(headBytes++) & 128);
  return { size, headBytes };
}
