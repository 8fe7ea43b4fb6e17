import path from "node:path";
import { readKernelFile } from "./proc";

export const CONTROLLERS = ["memory", "pids", "cpu", "cpuacct"] as const;
export type Controller = (typeof CONTROLLERS)[number];

/** One cgroup. Version 1 has a folder for each controller; in version 2 they are all the same folder. */
export interface Cgroup {
  version: 1 | 2;
  dirs: Partial<Record<Controller, string>>;
}

/** Only a line feed ends a line: a path may hold the other characters that the `m` flag takes for an end. */
const matchLines = (text: string, pattern: RegExp) =>
  text
    .split("\n")
    .map((line) => pattern.exec(line))
    .filter((match) => match !== null);

/** Takes the text of /proc/PID/cgroup and of /proc/self/mountinfo. */
export function locateCgroup(membership: string, mountinfo: string): Cgroup {
  const groups = matchLines(membership, /^\d+:([^:]*):(.*)$/s).map(([, names = "", group = ""]) => ({
    names: names.split(","),
    group,
  }));
  const mounts = matchLines(mountinfo, /^\S+ \S+ \S+ ([^ ]+) ([^ ]+) .* - (cgroup2?) \S+ (\S+)$/).map(
    ([, root = "", point = "", type, options = ""]) => ({
      root,
      point,
      names: type === "cgroup2" ? [""] : options.split(","),
    }),
  );
  const find = (name: string) => {
    const group = groups.find(({ names }) => names.includes(name))?.group;
    if (group === undefined || group.startsWith("/..")) return undefined;
    const mount = mounts.find(
      ({ names, root }) => names.includes(name) && !path.relative(root, group).startsWith(".."),
    );
    return mount && path.join(mount.point, path.relative(mount.root, group));
  };

  const version = groups.some(({ names }) => names.includes("memory")) ? 1 : 2;
  const dirs: Cgroup["dirs"] = {};
  for (const controller of CONTROLLERS) {
    const dir = find(version === 1 ? controller : "");
    if (dir) dirs[controller] = dir;
  }
  return { version, dirs };
}

export function cgroupOf(pid: number | "self"): Cgroup {
  return locateCgroup(readKernelFile(`/proc/${pid}/cgroup`), readKernelFile("/proc/self/mountinfo"));
}

/** Version 1 does not count the times that a cgroup ran out, and a refused allocation is not in its peak. */
const CLEAR_OF_LIMIT = 0.9;

/** Each figure is null where the kernel does not give it. */
export function readCgroup({ version, dirs }: Cgroup) {
  const number = (controller: Controller, file: string, pattern = /^(\d+)$/m) => {
    const dir = dirs[controller];
    const found = dir && pattern.exec(readKernelFile(path.join(dir, file)))?.[1];
    return found ? Number(found) : null;
  };
  const first = version === 1;
  const cpu = first ? number("cpuacct", "cpuacct.usage") : number("cpu", "cpu.stat", /^usage_usec (\d+)$/m);
  // Read first, so that the figures which explain a kill are no older than it.
  const memoryKills = number("memory", first ? "memory.oom_control" : "memory.events", /^oom_kill (\d+)$/m);
  const memoryLimitBytes = number("memory", first ? "memory.limit_in_bytes" : "memory.max");
  const peakMemoryBytes = number("memory", first ? "memory.max_usage_in_bytes" : "memory.peak");
  const peakWithSwap = () =>
    number("memory", "memory.memsw.max_usage_in_bytes") ?? peakMemoryBytes ?? Infinity;
  return {
    memoryLimitBytes,
    peakMemoryBytes,
    memoryKills,
    /** True only where it is certain that its own limit caused none of those kills. */
    keptWithinMemory: first
      ? peakWithSwap() < CLEAR_OF_LIMIT * (memoryLimitBytes ?? 0)
      : number("memory", "memory.events", /^oom (\d+)$/m) === 0,
    cpuSec: cpu === null ? null : cpu / (first ? 1e9 : 1e6),
  };
}
