import { existsSync } from "node:fs";
import { mkdir, readdir, rmdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { MB } from "@/lib/contracts/amounts";
import { hasCode } from "@/lib/contracts/errors";
import { type Cgroup, type Controller, CONTROLLERS } from "./cgroup";
import { readKernelFile, sendSignal } from "./proc";

const CPU_PERIOD_US = 100_000;

export interface CgroupLimits {
  cpus: number;
  memoryMb: number;
  processes: number;
}

/** The runner's own cgroup, as the parent of one cgroup for each sandbox. */
export class CgroupParent {
  private constructor(
    private readonly own: Cgroup,
    private readonly prefix: string,
    readonly close: () => Promise<void>,
  ) {}

  /** Null where the runner may not make cgroups. Removes those that its last life left under `prefix`. */
  static async open(own: Cgroup, prefix: string): Promise<CgroupParent | null> {
    const claim = await (own.version === 1 ? claimVersion1 : claimVersion2)(own, prefix).catch(() => null);
    if (!claim || claim.controllers.length === 0) return null;
    const dirs = Object.fromEntries(claim.controllers.map((name) => [name, own.dirs[name]]));
    const parent = new CgroupParent({ version: own.version, dirs }, prefix, claim.release);
    for (const dir of cgroupFolders(parent.own)) {
      const stale = (await readdir(dir)).filter((name) => name.startsWith(`${prefix}-job-`));
      for (const name of stale) await removeFolder(path.join(dir, name));
    }
    return parent;
  }

  holds(controller: Controller): boolean {
    return controller in this.own.dirs;
  }

  child(name: string): Cgroup {
    const dirs = Object.entries(this.own.dirs).map(([controller, dir]): [string, string] => [
      controller,
      path.join(dir, `${this.prefix}-job-${name}`),
    ]);
    return { version: this.own.version, dirs: Object.fromEntries(dirs) };
  }
}

export const cgroupFolders = (cgroup: Cgroup) => [...new Set(Object.values(cgroup.dirs))];

export async function createCgroup(cgroup: Cgroup, limits: CgroupLimits): Promise<void> {
  for (const dir of cgroupFolders(cgroup)) await mkdir(dir, { recursive: true });
  const set = async (controller: Controller, file: string, value: string | number, optional = false) => {
    const dir = cgroup.dirs[controller];
    if (!dir || (optional && !existsSync(path.join(dir, file)))) return;
    await writeFile(path.join(dir, file), String(value));
  };
  const bytes = limits.memoryMb * MB;
  const quota = Math.max(1000, Math.round(limits.cpus * CPU_PERIOD_US));
  await set("pids", "pids.max", limits.processes);
  if (cgroup.version === 2) {
    await set("memory", "memory.max", bytes);
    await set("memory", "memory.swap.max", 0, true);
    await set("cpu", "cpu.max", `${quota} ${CPU_PERIOD_US}`, true);
    return;
  }
  await set("memory", "memory.limit_in_bytes", bytes);
  await set("memory", "memory.memsw.limit_in_bytes", bytes, true);
  await set("memory", "memory.swappiness", 0, true);
  await set("cpu", "cpu.cfs_period_us", CPU_PERIOD_US, true);
  await set("cpu", "cpu.cfs_quota_us", quota, true).catch((error: unknown) => {
    // Version 1 refuses a quota above the parent's, which then holds anyway.
    if (!hasCode(error, "EINVAL")) throw error;
  });
}

export async function joinCgroup(cgroup: Cgroup, pid: number): Promise<void> {
  await Promise.all(
    cgroupFolders(cgroup).map((dir) => writeFile(path.join(dir, "cgroup.procs"), String(pid))),
  );
}

export async function removeCgroup(cgroup: Cgroup): Promise<void> {
  await Promise.all(cgroupFolders(cgroup).map(removeFolder));
}

async function removeFolder(dir: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await rmdir(dir);
    } catch (error) {
      if (hasCode(error, "ENOENT")) return;
      if (!hasCode(error, "EBUSY") || tries === 250) throw error;
    }
    for (const pid of words(path.join(dir, "cgroup.procs")).map(Number)) {
      // A process in another PID namespace is listed as 0, which kill() reads as the caller's own group.
      if (pid > 0) sendSignal(pid, "SIGKILL");
    }
    await delay(20);
  }
}

interface Claim {
  controllers: Controller[];
  release: () => Promise<void>;
}

const nothingToRelease = () => Promise.resolve();

async function claimVersion1(own: Cgroup, prefix: string): Promise<Claim> {
  const controllers: Controller[] = [];
  for (const controller of CONTROLLERS) {
    const dir = own.dirs[controller];
    if (!dir) continue;
    const trial = path.join(dir, `${prefix}-job-trial`);
    try {
      await mkdir(trial, { recursive: true });
      await rmdir(trial);
      controllers.push(controller);
    } catch {
      continue;
    }
  }
  return { controllers, release: nothingToRelease };
}

/**
 * In version 2 a cgroup that hands controllers down may hold no process itself, so the runner steps into a
 * child of its own. It does that only where it is alone, as under systemd's `Delegate=yes`.
 */
async function claimVersion2(own: Cgroup, prefix: string): Promise<Claim | null> {
  const dir = own.dirs.memory;
  if (!dir) return null;
  const listed = (file: string) => CONTROLLERS.filter((name) => words(path.join(dir, file)).includes(name));
  const handedDown = listed("cgroup.subtree_control");
  if (handedDown.includes("memory")) return { controllers: handedDown, release: nothingToRelease };

  const controllers = listed("cgroup.controllers");
  const alone = words(path.join(dir, "cgroup.procs")).join() === String(process.pid);
  if (!alone || controllers.length === 0) return null;

  const leaf = path.join(dir, `${prefix}-runner`);
  const moveTo = (target: string) => writeFile(path.join(target, "cgroup.procs"), String(process.pid));
  const handDown = (sign: "+" | "-") =>
    writeFile(path.join(dir, "cgroup.subtree_control"), controllers.map((name) => sign + name).join(" "));
  const stepBack = async () => {
    await moveTo(dir);
    await rmdir(leaf);
  };
  await mkdir(leaf, { recursive: true });
  try {
    await moveTo(leaf);
    await handDown("+");
  } catch (error) {
    await stepBack();
    throw error;
  }
  return { controllers, release: () => handDown("-").then(stepBack) };
}

const words = (file: string) => readKernelFile(file).split(/\s+/).filter(Boolean);
