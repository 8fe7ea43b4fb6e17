import { chmodSync, lstatSync, unlinkSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import path from "node:path";
import { listFolder, pacer } from "../files/entries";
import { openProxy, type Proxy } from "../network/proxy";
import type { JobLimits } from "../sandboxes/sandbox";
import { runErrand } from "./errand";
import type { Preparation } from "./preparation";
import { setupFailure } from "./setup-failure";
import { Traffic } from "./traffic";

const AGENT = "/agent";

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

/** A way to the package indexes, and the variables that have installers take it. */
export function openIndexes(
  { settings, logs }: Pick<Preparation, "settings" | "logs">,
  traffic: Traffic,
): Proxy {
  const proxy = openProxy({
    policy: { network: "allow-list", allow: settings.setupAllow },
    settings,
    note: (line) => logs.note(line, "network"),
    onOutcome: traffic.record,
  });
  // A mirror on the runner's loopback is not on the sandbox's.
  const nearby = Object.values(settings.mirrors).some((url) =>
    /\/\/(localhost|127\.|\[::1])/.test(url ?? ""),
  );
  const variables = {
    ...proxy.variables,
    ...(nearby && { no_proxy: "", NO_PROXY: "" }),
    npm_config_update_notifier: "false",
    npm_config_audit: "false",
    npm_config_fund: "false",
    PIP_DISABLE_PIP_VERSION_CHECK: "1",
    PIP_NO_CACHE_DIR: "1",
  };
  return { ...proxy, variables };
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

/** A pipe or a socket works on a read-only mount, and would let one run speak to another. */
export async function makeShareable(root: string): Promise<void> {
  const pace = pacer();
  const pending: Buffer[] = [Buffer.from(root)];
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    await pace();
    const stats = lstatSync(entry);
    if (stats.isDirectory()) {
      chmodSync(entry, 0o755);
      for (const child of listFolder(entry)) pending.push(child);
    } else if (stats.isFile()) {
      // A container's root may be another user than the one who made the file.
      const mode = (stats.mode & 0o777) | 0o444 | (stats.mode & 0o100 ? 0o111 : 0);
      if (mode !== (stats.mode & 0o7777)) chmodSync(entry, mode);
    } else if (!stats.isSymbolicLink()) {
      unlinkSync(entry);
    }
  }
}
