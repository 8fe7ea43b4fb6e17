import { existsSync, openSync, readdirSync } from "node:fs";
import { readKernelFile } from "../limits/proc";

const CLOSE_ON_EXEC = 0o2000000;

let found: { open: number[]; nothing: number } | undefined;

/**
 * Whatever started the runner may have left descriptors open, and a child inherits them: a lock, a log, a socket.
 * Gives the rest of a child's `stdio`, from descriptor `from` on, which puts /dev/null in the place of each.
 */
export function coverInherited(from: number): ("ignore" | number)[] {
  if (!existsSync("/proc/self/fdinfo")) return [];
  const { open, nothing } = (found ??= {
    open: readdirSync("/proc/self/fdinfo").map(Number).filter(survivesExec),
    nothing: openSync("/dev/null", "r"),
  });
  const length = Math.max(from - 1, ...open) + 1 - from;
  return Array.from({ length }, (_, index) => (open.includes(from + index) ? nothing : "ignore"));
}

function survivesExec(descriptor: number): boolean {
  const flags = /^flags:\s+(\d+)/m.exec(readKernelFile(`/proc/self/fdinfo/${descriptor}`))?.[1];
  return flags !== undefined && (Number.parseInt(flags, 8) & CLOSE_ON_EXEC) === 0;
}
