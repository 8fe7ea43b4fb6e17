import { existsSync } from "node:fs";
import path from "node:path";
import { MB } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import type { Gpu } from "@/lib/contracts/gpus";
import type { SandboxName } from "@/lib/contracts/hello";
import type { SchedulerView } from "@/lib/contracts/scheduler";
import type { RunnerSettings } from "@/lib/env";
import { sha256 } from "@/lib/formats/signature";
import { LiveAttempt } from "./attempt/attempt";
import { Kept } from "./attempt/kept";
import type { Workshop } from "./attempt/performance";
import type { OpenAttempt } from "./attempts";
import { removeTree } from "./files/remove";
import { GpuPool } from "./gpus/pool";
import type { PortalLink } from "./portal/client";
import { Reporter } from "./portal/reporter";
import { showDatasets } from "./provisions/datasets";
import { chooseSandbox } from "./sandboxes/choose";
import { hiddenFolders } from "./sandboxes/hidden-folders";
import type { Sandbox } from "./sandboxes/sandbox";
import { Unsandboxed } from "./sandboxes/unsandboxed";
import { TaskCache } from "./task-cache";
import { storable } from "./text";
import { Turns } from "./turns";
import type { Undo } from "./undo";

const MAX_ADVICE_CHARS = 2000;

export interface Premises extends PortalLink {
  /** The runner's own folder, which it has claimed. */
  dir: string;
  undo: Undo;
}

/** Where a runner's attempts are carried out: on its own machine, or in a scheduler's jobs. */
export interface Workplace {
  attemptsDir: string;
  open: OpenAttempt;
  sandbox: SandboxName;
  advice: string | null;
  limits: string;
  gpus: Gpu[];
  scheduler(): SchedulerView | null;
}

export const tagOf = ({ id }: RunnerSettings, dir: string) => sha256(`${id} ${dir}`).slice(0, 12);

export async function openMachine(
  settings: RunnerSettings,
  premises: Premises,
  hidden: string[],
): Promise<Workplace> {
  await showDatasets(settings, settings.datasets.keys());
  const shop = await openWorkshop(settings, premises, hidden);
  return {
    attemptsDir: path.join(premises.dir, "attempts"),
    async open({ request, dir, restarted, log }) {
      const own = { ...shop, log };
      const reporter = await Reporter.open(dir, request, own);
      return new LiveAttempt({ request, reporter, kept: new Kept(dir), restarted }, own);
    },
    sandbox: shop.sandbox.name,
    advice: shop.policy.advice,
    limits: shop.sandbox.summary,
    gpus: shop.gpus.devices,
    scheduler: () => null,
  };
}

export async function openWorkshop(
  settings: RunnerSettings,
  { dir, undo, ...link }: Premises,
  hidden: string[],
): Promise<Workshop> {
  const scratch = path.join(dir, "scratch");
  const { sandbox, advice } = await findSandbox(settings, dir, hidden);
  undo.push(() => sandbox.close());
  await sandbox.takeBack?.([scratch, path.join(dir, "attempts")]);
  // Only now are the processes of the last life sure to be gone, which choosing a sandbox sees to.
  await removeTree(scratch);
  undo.push(() => removeTree(scratch));

  const gpus = await GpuPool.open(settings, sandbox);
  for (const problem of gpus.problems) link.log.warn(problem);
  return {
    ...link,
    settings,
    sandbox,
    gpus,
    starts: new Map(),
    policy: { sandbox: sandbox.name, trusted: settings.trusted, advice },
    slots: new Turns(settings.slots),
    tasks: new TaskCache(path.join(scratch, "tasks"), settings.cacheMb * MB),
    installs: new TaskCache(path.join(scratch, "installs"), settings.installCacheMb * MB),
    workDir: path.join(scratch, "attempts"),
  };
}

async function findSandbox(
  settings: RunnerSettings,
  dir: string,
  alsoHidden: string[],
): Promise<{ sandbox: Sandbox; advice: string | null }> {
  const absent = settings.folders.find((folder) => !existsSync(folder));
  if (absent) throw new Refusal("invalid", `ASSAY_SANDBOX_FOLDERS names ${absent}, which does not exist.`);
  const choice = await chooseSandbox(
    settings.sandbox,
    {
      tag: tagOf(settings, dir),
      unprivileged: { uid: settings.sandboxUid, gid: settings.sandboxUid },
      image: settings.image,
      firstMappedId: settings.firstMappedId,
      folders: settings.folders,
      hidden: [...hiddenFolders(settings.dataDir), ...alsoHidden],
    },
    path.join(dir, "scratch", "probe"),
  );
  if (choice.sandbox) return choice;
  if (settings.trusted.length === 0) throw new Refusal("unavailable", choice.advice);
  return { sandbox: new Unsandboxed(), advice: storable(choice.advice, MAX_ADVICE_CHARS) };
}
