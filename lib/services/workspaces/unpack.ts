import { createHash, randomUUID } from "node:crypto";
import { open, rm, statfs, type FileHandle } from "node:fs/promises";
import path from "node:path";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { BundleQuota } from "@/lib/formats/bundle/budget";
import { fileMode, HEAD_BYTES } from "@/lib/formats/bundle/file-mode";
import { gunzip } from "@/lib/formats/bundle/gunzip";
import { checkPath, linkTarget, relativePath, specialFile } from "@/lib/formats/bundle/paths";
import { readTar } from "@/lib/formats/bundle/read-tar";
import type { Chunks } from "@/lib/formats/bundle/types";
import { pacer } from "../jobs/pace";
import { pathNames, newFolder, type StoredFolder, type StoredLeaf, type StoredFile } from "./tree";

const BLOCK_BYTES = 1024 * 1024;
/** The database shares the disk, and a reader must not take the last of it. */
const SPARED_BYTES = 1024 ** 3;
/** A small archive is opened on a nearly full disk too. */
const ALWAYS_ALLOWED_BYTES = 16 * 1024 ** 2;
/** About what an entry takes in memory, beside its name. */
const ENTRY_BYTES = 400;

export type ArchiveKind = "workspace" | "task";

export interface Unpacked {
  root: StoredFolder;
  /** Every file's content, end to end. It has no name, so closing it frees the disk. */
  contents: FileHandle;
  memoryBytes: number;
}

/** Reads an archive once, so that any part of it can then be read at once. Other requests are answered meanwhile. */
export async function unpack(archive: Chunks, kind: ArchiveKind, scratchDir: string): Promise<Unpacked> {
  const { bavail, bsize } = await statfs(scratchDir);
  const file = path.join(scratchDir, randomUUID());
  const contents = await open(file, "wx+", 0o600);
  try {
    await rm(file);
    const writer = new Writer(contents, Math.max(bavail * bsize - SPARED_BYTES, ALWAYS_ALLOWED_BYTES));
    const index = await readEntries(archive, kind, writer);
    await writer.flush();
    return { ...index, contents };
  } catch (error) {
    await contents.close();
    throw error;
  }
}

async function readEntries(archive: Chunks, kind: ArchiveKind, writer: Writer) {
  const budget = new BundleQuota(WORKSPACE_LIMITS, "Download the archive instead.");
  const root = newFolder();
  const pause = pacer();
  let memoryBytes = 0;
  /** A part of a string would keep the whole path alive. */
  const keep = (name: string) => ((memoryBytes += ENTRY_BYTES + 2 * name.length), structuredClone(name));

  for await (const entry of readTar(gunzip(archive), WORKSPACE_LIMITS)) {
    const path = relativePath(entry.name, "exact");
    budget.addEntry(path);
    if (path === "") continue;
    checkPath(path, WORKSPACE_LIMITS, "exact");
    let leaf: StoredLeaf | undefined;
    if (entry.kind === "file") {
      budget.addFile(path, entry.bytes);
      const { head, ...written } = await writer.append(entry.content);
      const executable = (fileMode(kind, { path, head, mode: entry.mode }) & 0o100) !== 0;
      leaf = { kind: "file", executable, ...written };
    } else if (entry.kind === "link") {
      budget.addFile(path, 0);
      leaf = { kind: "link", target: keep(linkTarget(path, entry.target, WORKSPACE_LIMITS, "exact")) };
    } else if (entry.kind !== "folder") {
      throw specialFile(path, entry.kind === "special" ? entry.what : "a hard link");
    }

    const names = pathNames(path);
    const line = [root];
    for (const name of leaf ? names.slice(0, -1) : names) {
      const { folders } = line.at(-1)!;
      if (!folders.has(name)) {
        budget.addFolder(path);
        folders.set(keep(name), newFolder());
      }
      line.push(folders.get(name)!);
    }
    if (leaf) {
      line.at(-1)!.leaves.set(keep(names.at(-1)!), leaf);
      for (const { totals } of line) {
        totals.files++;
        if (leaf.kind === "file") totals.bytes += leaf.bytes;
      }
    }
    await pause();
  }
  return { root, memoryBytes };
}

class Writer {
  private held: Uint8Array[] = [];
  private length = 0;
  private flushed = 0;

  constructor(
    private readonly handle: FileHandle,
    private readonly roomBytes: number,
  ) {}

  async append(content: Chunks): Promise<Omit<StoredFile, "kind" | "executable"> & { head: Buffer }> {
    const offset = this.length;
    const hash = createHash("sha256");
    let head = Buffer.alloc(0);
    let hasNul = false;
    for await (const chunk of content) {
      if (head.length < HEAD_BYTES) head = Buffer.concat([head, chunk.subarray(0, HEAD_BYTES - head.length)]);
      hasNul ||= Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).includes(0);
      hash.update(chunk);
      this.held.push(chunk);
      this.length += chunk.length;
      // A few bytes keep alive the whole block that they were cut from.
      if (this.length - this.flushed >= BLOCK_BYTES || this.held.length >= 256) await this.flush();
    }
    return { offset, bytes: this.length - offset, digest: hash.digest("base64"), hasNul, head };
  }

  async flush(): Promise<void> {
    if (this.length > this.roomBytes) {
      throw new Refusal(
        "conflict",
        "The portal's disk has no room to open these files. Download the archive instead.",
      );
    }
    await this.handle.writeFile(Buffer.concat(this.held.splice(0)));
    this.flushed = this.length;
  }
}
