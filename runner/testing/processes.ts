import { readdirSync, readFileSync } from "node:fs";

/** The host's processes that have this on their command line. */
export function processesWith(marker) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
}

/** A length of sleep that no other process has on its command line. */
export const uniqueSleep = () => `600.${crypto.getRandomValues(new Uint32Array(1))[0]}`;
