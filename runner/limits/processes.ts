import { readdirSync, readFileSync, readlinkSync, statfsSync, statSync } from "node:fs";
import { sum } from "d3-array";
import { stepPacer } from "../files/entries";
import { sizeOf } from "../files/measure";

/** Linux reports CPU time in hundredths of a second, whatever its own tick. */
const TICKS_PER_SEC = 100;

export interface Census {
  threads: number;
  cpuSec: number;
  memoryBytes: number;
}

/** Storage that no walk of the sandbox's folders can find. */
export interface Unlisted {
  /** /dev/shm and anonymous memory files. */
  inMemoryBytes: number;
  deletedBytes: number;
  entries: number;
}

/** Reads a sandbox's processes through its own /proc, which lists all of them and nothing else. */
export class ProcessTree {
  private readonly root: string;

  constructor(firstPid: number) {
    this.root = `/proc/${firstPid}/root`;
  }

  /** Throws if this runner may not look into the sandbox. */
  check(): void {
    readFileSync(`${this.root}/proc/1/status`);
  }

  /**
   * Pages that forked processes share appear in the figures of each. Sharing them out is slow, so it is done
   * only when the quick sum passes `exactAboveBytes`.
   */
  async census(inMemoryBytes: number, exactAboveBytes: number): Promise<Census> {
    const pace = stepPacer();
    const found = [];
    let threads = 0;
    let ticks = 0;
    for (const dir of this.processes()) {
      await pace();
      const stat = read(`${dir}/stat`);
      // The name may hold brackets, spaces and line breaks of its own.
      const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      ticks += sum(fields.slice(11, 15), Number);
      threads += Number(fields[17] ?? 0);
      const thread = livingThread(dir);
      const status = read(`${thread}/status`);
      const own = bytesOf(status, "RssAnon") + bytesOf(status, "VmSwap");
      found.push({ thread, own, shared: bytesOf(status, "RssShmem") });
    }

    const total = (parts: { own: number; shared: number }[]) =>
      sum(parts, ({ own }) => own) +
      Math.max(
        inMemoryBytes,
        sum(parts, ({ shared }) => shared),
      );
    if (total(found) > exactAboveBytes) {
      for (const process of found) {
        const rollup = read(`${process.thread}/smaps_rollup`);
        if (rollup.includes("Pss_Anon")) {
          process.own = bytesOf(rollup, "Pss_Anon") + bytesOf(rollup, "SwapPss");
          process.shared = bytesOf(rollup, "Pss_Shmem");
        } else if (!read(`${process.thread}/status`).includes("\nRssAnon")) {
          process.own = process.shared = 0;
        }
      }
    }
    return { threads, cpuSec: ticks / TICKS_PER_SEC, memoryBytes: total(found) };
  }

  async unlisted(): Promise<Unlisted> {
    const shm = attempt(() => statfsSync(`${this.root}/dev/shm`));
    const shmDevice = attempt(() => statSync(`${this.root}/dev/shm`).dev);
    const total = {
      inMemoryBytes: shm ? (shm.blocks - shm.bfree) * shm.bsize : 0,
      deletedBytes: 0,
      entries: shm ? shm.files - shm.ffree : 0,
    };
    const pace = stepPacer();
    const counted = new Set<string>();
    for (const dir of this.processes()) {
      for (const link of list(`${livingThread(dir)}/fd`)) {
        await pace();
        const stats = attempt(() => statSync(link));
        if (!stats?.isFile() || stats.nlink > 0 || stats.dev === shmDevice) continue;
        const identity = `${stats.dev}:${stats.ino}`;
        if (counted.has(identity)) continue;
        counted.add(identity);
        if (attempt(() => readlinkSync(link))?.startsWith("/memfd:"))
          total.inMemoryBytes += stats.blocks * 512;
        else total.deletedBytes += sizeOf(stats);
      }
    }
    return total;
  }

  private processes(): string[] {
    return list(`${this.root}/proc`).filter((entry) => /\/\d+$/.test(entry));
  }
}

/** A process whose first thread has ended shows no memory and no files, though its other threads hold both. */
function livingThread(dir: string): string {
  if (!read(`${dir}/status`).includes("\nState:\tZ")) return dir;
  return list(`${dir}/task`).find((thread) => read(`${thread}/status`).includes("\nRssAnon")) ?? dir;
}

/** Any process may end between two reads. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const read = (file: string) => attempt(() => readFileSync(file, "latin1")) ?? "";
const list = (dir: string) => (attempt(() => readdirSync(dir)) ?? []).map((name) => `${dir}/${name}`);
/** A process chooses its name, where the kernel escapes a line feed but not the carriage return that `^` follows. */
const bytesOf = (text: string, field: string) =>
  Number(new RegExp(`\\n${field}:\\s+(\\d+) kB`).exec(text)?.[1] ?? 0) * 1024;
