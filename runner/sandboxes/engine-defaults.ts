import { readKernelFile } from "../limits/proc";

/** Docker's client fills these from the operator's configuration, passwords included, unless they are given. */
export const NO_PROXIES = Object.fromEntries(
  ["http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy"]
    .flatMap((name) => [name, name.toUpperCase()])
    .map((name) => [name, ""]),
);

/** Podman lowers its own process limit to `pid_max` as it starts, and can give a container no more. */
export function hostCeilings(): { nofile?: number; nproc?: number } {
  if (process.platform !== "linux") return {};
  const limits = readKernelFile("/proc/self/limits");
  const hard = (name: string) =>
    Number(new RegExp(`^Max ${name}\\s+\\S+\\s+(\\d+)`, "m").exec(limits)?.[1] ?? Infinity);
  return {
    nofile: Math.min(hard("open files"), 2 ** 16),
    nproc: Math.min(
      hard("processes"),
      Number(readKernelFile("/proc/sys/kernel/pid_max")) || Infinity,
      2 ** 20,
    ),
  };
}

export const ulimitOptions = (limits: Record<string, number>) =>
  Object.entries(limits).map(([name, value]) => `--ulimit=${name}=${value}:${value}`);
