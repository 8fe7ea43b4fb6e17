import { constants } from "node:fs";
import { access, realpath } from "node:fs/promises";
import path from "node:path";
import { isRefusal, messageOf, Refusal } from "@/lib/contracts/errors";
import type { GpuKind } from "@/lib/contracts/scheduler";
import type { RunnerSettings, SchedulerSettings } from "@/lib/env";
import { isWithin } from "@/lib/formats/paths";
import { ownFolder } from "../files/own-folder";
import { Turns } from "../turns";
import { type Premises, tagOf, type Workplace } from "../workplace";
import { Delegation } from "./delegation";
import { JobFolder } from "./folder";
import { SCHEDULERS } from "./kinds";
import { Watcher } from "./watcher";

const SURVEY_SEC = 300;

/** A runner that gives each attempt to a job. */
export async function openCluster(
  runner: RunnerSettings,
  settings: SchedulerSettings,
  { dir, undo, ...link }: Premises,
): Promise<Workplace> {
  const { clock, log } = link;
  const tag = tagOf(runner, dir);
  const scheduler = SCHEDULERS[settings.name].open(settings, tag);
  const shared = await sharedFolder(runner, settings.sharedDir ?? dir);
  const attemptsDir = await ownFolder(path.join(shared, `assay-jobs-${tag}`));

  const closing = new AbortController();
  const { signal } = closing;
  undo.push(() => closing.abort());
  let gpus: GpuKind[] = [];
  /** Gives how long to wait for the next. */
  const survey = () =>
    scheduler.survey(signal).then(
      (found) => ((gpus = found), SURVEY_SEC),
      () => settings.pollSec,
    );
  // A controller that is away must not keep a restarted runner from its jobs' leases.
  const check = scheduler.check().catch((error: unknown) => {
    if (isRefusal(error)) throw error;
    log.warn(messageOf(error));
  });
  const [firstWaitSec] = await Promise.all([survey(), check]);
  void (async () => {
    for (let waitSec = firstWaitSec; !signal.aborted; waitSec = await survey())
      await clock.sleep(waitSec * 1000, signal);
  })();

  const watcher = new Watcher(scheduler, { ...link, pollSec: settings.pollSec, closing: signal });
  const cluster = { ...link, scheduler, watcher, settings, submissions: new Turns() };
  return {
    attemptsDir,
    open: ({ dir, log, ...held }) =>
      Promise.resolve(new Delegation({ ...held, folder: new JobFolder(dir) }, { ...cluster, log })),
    sandbox: nodeSandbox(runner),
    advice: null,
    limits: `those of each ${scheduler.name} job's node`,
    gpus: [],
    scheduler: () => ({ name: scheduler.name, gpus }),
  };
}

/** The nodes cannot be tried from here, and the portal must know what they run. */
const nodeSandbox = ({ sandbox }: RunnerSettings) => (sandbox === "auto" ? "bubblewrap" : sandbox);

/** For an operator. It changes nothing, and gives a line on what it found or throws with the fix. */
export async function checkScheduler(runner: RunnerSettings, settings: SchedulerSettings): Promise<string> {
  if (settings.sharedDir) await sharedFolder(runner, settings.sharedDir);
  const scheduler = SCHEDULERS[settings.name].open(settings, "check");
  await scheduler.check();
  const kinds = await scheduler.survey(new AbortController().signal);
  const gpus = kinds.map(({ model, perNode }) => `${model} (up to ${perNode} a node)`).join(", ") || "none";
  return `${scheduler.name} would take this runner's jobs. GPUs: ${gpus}.`;
}

async function sharedFolder({ datasets, folders }: RunnerSettings, given: string): Promise<string> {
  await access(given, constants.W_OK | constants.X_OK).catch((cause: unknown) => {
    const advice = "Name a folder that this user can write to, and that the nodes see at the same path.";
    throw new Refusal("invalid", `ASSAY_JOB_DIR cannot be used (${messageOf(cause)}). ${advice}`, { cause });
  });
  const real = await realpath(given);
  for (const shown of [...datasets.values(), ...folders]) {
    if (isWithin(real, await realpath(shown).catch(() => shown)))
      throw new Refusal(
        "invalid",
        `Agents are shown ${shown}, which would hold the jobs' keys. Move ASSAY_JOB_DIR.`,
      );
  }
  return given;
}
