import { setTimeout as delay } from "node:timers/promises";
import { MB } from "@/lib/contracts/amounts";
import type { Usage } from "@/lib/contracts/protocol";
import { stopwatch, systemClock } from "../clock";
import { type Footprint, measure } from "../files/measure";
import { DISK_FULL, freeDiskMb } from "../files/room";
import type { JobLimits } from "../sandboxes/sandbox";
import { type Cgroup, readCgroup } from "./cgroup";
import type { JobClock } from "./job-clock";
import type { Census, ProcessTree, Unlisted } from "./processes";
import { restAfter } from "./rest";

const SECOND_LOOK_MS = 15;

/** How fast a job is taken to be able to fill each, in bytes a millisecond. */
const FILLS_DISK = 1 * MB;
const FILLS_MEMORY = 10 * MB;
/** Even where the kernel holds the memory, only a sample finds that it has killed a process. */
const LONGEST_UNSEEN_MS = 5000;

export interface Breach {
  limit: "time" | "memory" | "disk" | "processes" | "budget";
  /** Completes "It was stopped because ...". */
  why: string;
}

export interface Watched {
  /** Null where the host cannot see the sandbox's processes. */
  processes: ProcessTree | null;
  /** Null unless it is the sandbox's alone. */
  cgroup: Cgroup | null;
  /** Measures what a writable container holds beyond its image and its mounts. */
  layer?: (maxEntries: number) => Promise<Footprint>;
}

export const memoryBreach = ({ memoryMb }: JobLimits): Breach => ({
  limit: "memory",
  why: `it reached the memory limit of ${memoryMb} MB`,
});

/** Samples a running sandbox, for its usage and for the limits that the kernel does not hold by itself. */
export class Watch {
  private cpuSec: number | null = null;
  private peakMemoryBytes: number | null = null;
  private peakDiskBytes: number | null = null;
  private unlisted: Unlisted = { inMemoryBytes: 0, deletedBytes: 0, entries: 0 };
  private readonly safeMs = { memory: 0, disk: 0 };

  constructor(
    private readonly watched: Watched,
    private readonly folders: readonly string[],
    private readonly limits: JobLimits,
  ) {}

  /** Resolves with the first breach, or with null once the signal is aborted. */
  async untilBreach(clock: JobClock, signal: AbortSignal): Promise<Breach | null> {
    const found = new AbortController();
    const stop = () => found.abort();
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();
    const poll = async (check: () => Promise<Breach | null>, safeMs: () => number) => {
      for (let costMs = 0; ;) {
        await systemClock.sleep(
          restAfter({ costMs, ageMs: clock.elapsedMs, safeMs: safeMs() }),
          found.signal,
        );
        if (found.signal.aborted) return null;
        const elapsed = stopwatch();
        const breach = await check();
        if (breach) return breach;
        costMs = elapsed();
      }
    };
    const wait = async (): Promise<Breach | null> => {
      const left = () => this.limits.timeSec * 1000 - clock.elapsedMs;
      while (left() > 0 && !found.signal.aborted) await systemClock.sleep(left(), found.signal);
      if (found.signal.aborted) return null;
      return { limit: "time", why: `it reached the time limit of ${this.limits.timeSec} s` };
    };
    try {
      return await Promise.race([
        wait(),
        poll(
          () => this.checkProcesses(),
          () => this.safeMs.memory,
        ),
        // What is unlisted counts against both limits.
        poll(
          () => this.findUnlisted().then(() => null),
          () => Math.min(this.safeMs.memory, this.safeMs.disk),
        ),
        poll(
          () => this.checkDisk(),
          () => this.safeMs.disk,
        ),
      ]);
    } finally {
      stop();
      signal.removeEventListener("abort", stop);
    }
  }

  /** Rejects if the host, and not the limit, left the sandbox short of memory. */
  async checkProcesses(): Promise<Breach | null> {
    const limitBytes = this.limits.memoryMb * MB;
    const kernel = this.watched.cgroup && readCgroup(this.watched.cgroup);
    const kernelHoldsMemory = (kernel?.memoryLimitBytes ?? Infinity) <= limitBytes;
    const census = await this.census(kernelHoldsMemory ? Infinity : limitBytes);
    this.cpuSec = highest(this.cpuSec, kernel?.cpuSec ?? census?.cpuSec);
    this.peakMemoryBytes = highest(this.peakMemoryBytes, kernel?.peakMemoryBytes ?? census?.memoryBytes);
    const roomBytes = kernelHoldsMemory ? Infinity : limitBytes - (census?.memoryBytes ?? 0);
    this.safeMs.memory = Math.min(roomBytes / FILLS_MEMORY, LONGEST_UNSEEN_MS);

    if (kernel?.memoryKills && kernelHoldsMemory && kernel.keptWithinMemory) {
      throw new Error("The host ran out of memory, and ended a process of a run that was within its limit.");
    }
    if (kernel?.memoryKills || (!kernelHoldsMemory && census && census.memoryBytes > limitBytes)) {
      return memoryBreach(this.limits);
    }
    // Reading /proc takes time, so processes that follow one another can be counted together.
    if (census && census.threads > 2 * this.limits.processes + 16) {
      return { limit: "processes", why: `it passed the limit of ${this.limits.processes} processes` };
    }
    return null;
  }

  /** Must be called while the sandbox is alive, unlike `checkDisk`, which counts what this last found. */
  async findUnlisted(): Promise<void> {
    this.unlisted = (await this.watched.processes?.unlisted()) ?? this.unlisted;
  }

  async checkDisk(): Promise<Breach | null> {
    const { diskMb, files } = this.limits;
    const { unlisted } = this;
    const listed = await measure(this.folders, files);
    const layer = await this.watched.layer?.(files);
    const bytes = listed.bytes + (layer?.bytes ?? 0) + unlisted.inMemoryBytes + unlisted.deletedBytes;
    this.peakDiskBytes = highest(this.peakDiskBytes, bytes);
    this.safeMs.disk = (diskMb * MB - bytes) / FILLS_DISK;

    if (bytes > diskMb * MB) return { limit: "disk", why: `it reached the disk limit of ${diskMb} MB` };
    if (listed.entries + (layer?.entries ?? 0) + unlisted.entries > files) {
      return { limit: "disk", why: `it reached the limit of ${files} files and folders` };
    }
    if (listed.bottomless || layer?.bottomless)
      return { limit: "disk", why: "it nested folders too deep to be measured" };
    // Its writes are failing, though it is within its limit, and that must not be scored.
    if (this.folders.some((folder) => freeDiskMb(folder) === 0)) throw new Error(DISK_FULL);
    return null;
  }

  /** For an instant after `vfork`, a parent and its child each show all of the same memory, so look twice. */
  private async census(limitBytes: number): Promise<Census | undefined> {
    const take = () => this.watched.processes?.census(this.unlisted.inMemoryBytes, limitBytes);
    const first = await take();
    if (!first || first.memoryBytes <= limitBytes) return first;
    await delay(SECOND_LOOK_MS);
    return take();
  }

  usage(): Usage {
    const inMb = (bytes: number | null) => (bytes === null ? null : Math.round((bytes / MB) * 10) / 10);
    return {
      cpuSec: this.cpuSec === null ? null : Math.round(this.cpuSec * 100) / 100,
      peakMemoryMb: inMb(this.peakMemoryBytes),
      diskMb: inMb(this.peakDiskBytes),
    };
  }
}

const highest = (known: number | null, sample: number | undefined) =>
  sample === undefined ? known : Math.max(known ?? 0, sample);
