import { createHash } from "node:crypto";
import { open, type FileHandle } from "node:fs/promises";
import type { Chunks, SpooledFile } from "./types";

const BLOCK_BYTES = 256 * 1024;

/**
 * Holds every file's content end to end in one scratch file. A bundle's root and order are known only after
 * its last entry, and this way no name that a stranger chose reaches the disk while it is frozen.
 */
export class FileSpool {
  private readonly block = Buffer.allocUnsafe(BLOCK_BYTES);
  private filled = 0;
  private length = 0;

  private constructor(
    readonly path: string,
    private readonly handle: FileHandle,
  ) {}

  static async create(path: string): Promise<FileSpool> {
    return new FileSpool(path, await open(path, "wx", 0o600));
  }

  async append(path: string, content: Chunks): Promise<SpooledFile> {
    const offset = this.length;
    const hash = createHash("sha256");
    for await (const chunk of content) {
      hash.update(chunk);
      this.length += chunk.length;
      if (this.filled + chunk.length > BLOCK_BYTES) await this.flush();
      if (chunk.length >= BLOCK_BYTES) {
        await this.handle.writeFile(chunk);
      } else {
        this.block.set(chunk, this.filled);
        this.filled += chunk.length;
      }
    }
    return { kind: "file", path, offset, bytes: this.length - offset, sha256: hash.digest("hex") };
  }

  async flush(): Promise<void> {
    await this.handle.writeFile(this.block.subarray(0, this.filled));
    this.filled = 0;
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}

/** Stops early if the file does. */
export async function* readRange(handle: FileHandle, offset: number, bytes: number): AsyncGenerator<Buffer> {
  for (let done = 0; done < bytes;) {
    const block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, bytes - done));
    const { bytesRead } = await handle.read(block, 0, block.length, offset + done);
    if (bytesRead === 0) return;
    done += bytesRead;
    yield block.subarray(0, bytesRead);
  }
}

export async function readWhole(handle: FileHandle, offset: number, bytes: number): Promise<Buffer> {
  const blocks: Buffer[] = [];
  for await (const block of readRange(handle, offset, bytes)) blocks.push(block);
  return Buffer.concat(blocks);
}
