import {
  type BigIntStats,
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  statfsSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { copyFile } from "node:fs/promises";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { hasCode } from "@/lib/contracts/errors";
import { formatBytes, quoteAll } from "@/lib/formats/wording";
import { stepPacer } from "./entries";
import { removeTree } from "./remove";

/** A write through a memory map changes a file's times only once in each period of the kernel's write-back. */
const SETTLED_MS = 35_000;

/** The copy, the two that packing it makes, and as much again for the agent. */
const FREE_DISK_TIMES = 4;

const CAN_PIN = process.platform === "linux";
const CHANGED_OR_SHUT = ["ENOENT", "ENOTDIR", "ELOOP", "EINVAL", "ENXIO", "EACCES", "EPERM", "ENAMETOOLONG"];

interface Copied {
  signature: string;
  children: Map<string, Copied>;
}

const child = (dir: Buffer, name: string) => Buffer.concat([dir, Buffer.from(`/${name}`, "latin1")]);

const signatureOf = (stats: BigIntStats) =>
  stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeNs}`;

/**
 * A copy of a folder that an agent is writing to. The agent may swap any part of a path for a link at any moment,
 * so each folder and file is opened without following one, and is then named only by its descriptor.
 */
export class Mirror {
  private readonly root: Copied = { signature: "folder", children: new Map() };
  private readonly pace = stepPacer();
  private largestBytes = Infinity;
  private leftOut: string[] = [];
  private seen = { bytes: 0, entries: 0 };

  constructor(
    private readonly source: string,
    readonly target: string,
    private readonly room: { bytes: number; entries: number },
    private readonly signal: AbortSignal,
  ) {}

  get notices(): string[] {
    const { leftOut } = this;
    if (leftOut.length === 0) return [];
    return [`Left out, because it was too large to save: ${quoteAll(leftOut.slice(0, 5), leftOut.length)}.`];
  }

  /** Finds which files there is room for. With `ahead` it copies those that have not changed of late. */
  async prepare({ ahead }: { ahead: boolean }): Promise<void> {
    mkdirSync(this.target, 0o700);
    if (ahead && !CAN_PIN) return;
    const sizes: number[] = [];
    await this.pass((stats) => (sizes.push(Number(stats.size)), false));
    let total = 0;
    for (const size of sizes.sort((a, b) => a - b)) {
      if (total + size > this.room.bytes) this.largestBytes = Math.min(this.largestBytes, size - 1);
      else total += size;
    }
    // A full disk would fail the agent's own writes.
    const { bavail, bsize } = statfsSync(this.target);
    if (bavail * bsize < FREE_DISK_TIMES * total)
      throw new Error(`The runner has too little free disk to copy ${formatBytes(total)}.`);
    if (ahead) await this.pass((stats) => Date.now() - Number(stats.ctimeMs) > SETTLED_MS);
  }

  /** Makes the copy equal to the source, which must now be still. */
  complete(): Promise<void> {
    return this.pass(() => true);
  }

  private pass(wanted: (file: BigIntStats) => boolean): Promise<void> {
    this.leftOut = [];
    this.seen = { bytes: 0, entries: 0 };
    return this.folder(Buffer.from(this.source), Buffer.from(this.target), this.root, { wanted, depth: 0 });
  }

  private folder(from: Buffer, to: Buffer, copied: Copied, walk: Walk): Promise<void> {
    return opened(from, constants.O_DIRECTORY, async (dir, stats) => {
      const names = new Set(readdirSync(dir, "latin1"));
      for (const name of copied.children.keys()) if (!names.has(name)) await drop(to, copied, name);
      for (const name of names) {
        await this.pace();
        this.signal.throwIfAborted();
        try {
          await this.entry(dir, to, name, copied, walk);
        } catch (error) {
          if (!hasCode(error, ...CHANGED_OR_SHUT)) throw error;
          await drop(to, copied, name).catch(() => undefined);
        }
      }
      keepTimes(to, stats);
    });
  }

  private async entry(dir: Buffer, into: Buffer, name: string, parent: Copied, walk: Walk): Promise<void> {
    const [from, to] = [child(dir, name), child(into, name)];
    const stats = lstatSync(from, { bigint: true });
    this.count({ entries: 1 });
    const signature = signatureOf(stats);
    if (parent.children.has(name) && parent.children.get(name)?.signature !== signature)
      await drop(into, parent, name);
    const known = parent.children.get(name);
    const copied = known ?? { signature, children: new Map<string, Copied>() };

    if (stats.isDirectory()) {
      if (!known) mkdirSync(to);
      parent.children.set(name, copied);
      if (walk.depth < WORKSPACE_LIMITS.maxDepth)
        await this.folder(from, to, copied, { ...walk, depth: walk.depth + 1 });
    } else if (stats.isSymbolicLink()) {
      if (!known) symlinkSync(readlinkSync(from, "buffer"), to);
      parent.children.set(name, copied);
    } else if (stats.isFile() && stats.size > this.largestBytes) {
      this.leftOut.push(to.subarray(Buffer.byteLength(this.target) + 1).toString());
    } else if (stats.isFile() && !known && walk.wanted(stats)) {
      await opened(from, constants.O_NONBLOCK, async (file, stats) => {
        if (!stats.isFile()) return;
        this.count({ bytes: Number(stats.size) });
        await copyFile(file, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
        chmodSync(to, (Number(stats.mode) & 0o777) | 0o400);
        keepTimes(to, stats);
        parent.children.set(name, copied);
      });
    }
  }

  /** The source may have grown since it was sized. */
  private count({ bytes = 0, entries = 0 }): void {
    const { seen, room } = this;
    if ((seen.bytes += bytes) > 2 * room.bytes || (seen.entries += entries) > 2 * room.entries)
      throw new Error("There is too much to copy.");
  }
}

interface Walk {
  wanted: (file: BigIntStats) => boolean;
  depth: number;
}

async function opened(
  path: Buffer,
  flags: number,
  use: (pinned: Buffer, stats: BigIntStats) => Promise<void>,
) {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | flags);
  try {
    await use(CAN_PIN ? Buffer.from(`/proc/self/fd/${fd}`) : path, fstatSync(fd, { bigint: true }));
  } finally {
    closeSync(fd);
  }
}

async function drop(dir: Buffer, parent: Copied, name: string): Promise<void> {
  parent.children.delete(name);
  await removeTree(child(dir, name));
}

function keepTimes(path: Buffer, { mtimeNs }: BigIntStats): void {
  const seconds = Math.min(Math.max(Number(mtimeNs) / 1e9, 0), 2 ** 33);
  utimesSync(path, seconds, seconds);
}
