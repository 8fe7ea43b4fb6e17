import { mkdtemp } from "node:fs/promises";
import path from "node:path";
import { makeShareable } from "../files/owner";
import { AGENT, type JobLimits } from "../sandboxes/sandbox";
import { runErrand } from "./errand";
import { openIndexes } from "./indexes";
import type { Preparation } from "./preparation";
import { setupFailure } from "./setup-failure";
import { Traffic } from "./traffic";

/** The same on every track, since runs on any of them share the result. */
export const SETUP_LIMITS: JobLimits = {
  timeSec: 1800,
  cpus: 2,
  memoryMb: 4096,
  diskMb: 16_384,
  files: 500_000,
  processes: 512,
};

interface Setup {
  dir: string;
  command: string;
  image: string | null;
  ownImage: boolean;
}

/** It sees no task, seed or secret, so what it leaves in `dir` can serve every run of the agent. */
export async function runSetup(preparation: Preparation, { dir, command, image, ownImage }: Setup) {
  const { sandbox, settings, scratch, signal } = preparation;
  const traffic = new Traffic();
  const around = await aroundSetup(preparation, ownImage);
  const proxy = openIndexes(preparation, traffic);
  try {
    const end = await runErrand(preparation, sandbox, {
      command,
      cwd: AGENT,
      mounts: [{ source: dir, target: AGENT, writable: true }, ...around.mounts],
      variables: { ...around.variables, ...proxy.variables },
      pathVariables: {},
      doors: [proxy.door],
      limits: SETUP_LIMITS,
      image,
      scratch: path.join(scratch, "setup-job"),
    });
    if (end.breach || end.exitCode !== 0)
      throw await setupFailure(end, { traffic, mirrors: settings.mirrors, ownImage, signal });
  } finally {
    proxy.close();
  }
  await makeShareable(dir);
}

/** A task's image holds its starting files, on which an agent must not begin before its time does. */
async function aroundSetup({ taskSystem, taskImage, scratch }: Preparation, ownImage: boolean) {
  if (!taskSystem || !taskImage || ownImage) return { mounts: [], variables: {} };
  const cover = {
    source: await mkdtemp(path.join(scratch, "cover-")),
    target: taskSystem.workspace,
    writable: false,
  };
  return { mounts: [...taskSystem.mounts, cover], variables: taskSystem.variables };
}
