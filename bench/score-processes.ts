import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ownPath } from "@/lib/server/root";

/** A Python with SciPy and pandas, installed once in the cache that `npm ci` clears. */
export function pythonWithScipy(): string {
  const folder = ownPath("node_modules", ".cache", "bench-python");
  const python = path.join(folder, "bin", "python");
  const ready = path.join(folder, "ready");
  if (!existsSync(ready)) {
    console.error(`Installing SciPy and pandas in ${folder}`);
    execFileSync("python3", ["-m", "venv", "--clear", folder], { stdio: "inherit" });
    execFileSync(python, ["-m", "pip", "install", "--quiet", "scipy", "pandas"], { stdio: "inherit" });
    writeFileSync(ready, "");
  }
  return python;
}

export interface Usage {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
}

// Node cannot ask what a child process used.
const MEASURE = `
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), check=True)
seconds = time.perf_counter() - start
used = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": seconds, "cpuSeconds": used.ru_utime + used.ru_stime, "megabytes": peak / 1e6}))
`;

/** Runs a whole process with its output in a file. */
export function measure(python: string, command: string[], output: string): Usage {
  const printed = execFileSync(python, ["-c", MEASURE, output, ...command], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  return JSON.parse(printed.toString()) as Usage;
}

/** The run of median time, with the highest peak of memory. */
export const typical = (runs: Usage[]): Usage => ({
  ...runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1]!,
  megabytes: Math.max(...runs.map((run) => run.megabytes)),
});
