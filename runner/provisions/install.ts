import { cp, mkdir } from "node:fs/promises";
import path from "node:path";
import { runErrand } from "../agents/errand";
import { openIndexes } from "../agents/indexes";
import { Traffic } from "../agents/traffic";
import type { Performance } from "../attempt/performance";
import type { Task } from "../attempt/task";
import { handOver, makeShareable } from "../files/owner";
import { describeEnd } from "../sandboxes/run-job";
import type { JobLimits } from "../sandboxes/sandbox";

export const INSTALLED = "/opt/task";

/** The same on every track, since runs on any of them share the result. */
export const INSTALL_LIMITS: Omit<JobLimits, "timeSec"> = {
  cpus: 4,
  memoryMb: 16_384,
  diskMb: 32_768,
  files: 1_000_000,
  processes: 512,
};

/** Fills `dir` with a task's dependencies. No agent has a part in it, so a failure is ours. */
export async function runInstall(
  performance: Performance,
  { spec, installFiles }: Task,
  { dir, command, image }: { dir: string; command: string; image: string | null },
): Promise<void> {
  const { sandbox } = performance;
  await mkdir(dir, { recursive: true });
  if (installFiles) await cp(installFiles, dir, { recursive: true, verbatimSymlinks: true });
  await handOver(dir, sandbox.owner);

  const traffic = new Traffic();
  // With no sandbox there are no doors, and the host's own network is there.
  const indexes = sandbox.name === "none" ? null : openIndexes(performance, traffic);
  try {
    const end = await runErrand(performance, sandbox, {
      command,
      cwd: INSTALLED,
      mounts: [{ source: dir, target: INSTALLED, writable: true }],
      variables: indexes?.variables ?? {},
      pathVariables: { ASSAY_INSTALLED: INSTALLED },
      doors: indexes ? [indexes.door] : [],
      limits: { ...INSTALL_LIMITS, timeSec: spec.setupTimeoutSec },
      image,
      scratch: path.join(performance.dir, "install-job"),
    });
    if (end.breach || end.exitCode !== 0) {
      const refusals = [...traffic.refusals].slice(0, 3);
      const advice = refusals.length > 0 ? ["The runner's ASSAY_SETUP_ALLOW lists what it may reach."] : [];
      const what = `Installing the task's dependencies ${describeEnd(end)}. The set-up log has its output.`;
      throw new Error([what, ...refusals, ...advice].join(" "));
    }
  } finally {
    indexes?.close();
  }
  await makeShareable(dir);
}
