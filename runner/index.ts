import { existsSync, statfsSync } from "node:fs";
import { chmod, mkdir, realpath } from "node:fs/promises";
import path from "node:path";
import { destination, type Logger, pino } from "pino";
import { isConfidential, localUrl } from "@/lib/contracts/address";
import { Refusal } from "@/lib/contracts/errors";
import type { Gpu } from "@/lib/contracts/gpus";
import { type Hello, PROTOCOL, type SandboxName } from "@/lib/contracts/hello";
import type { RunnerSettings } from "@/lib/env";
import { lockFolder } from "@/lib/formats/folder-lock";
import { sha256 } from "@/lib/formats/signature";
import { version } from "../package.json";
import { storable } from "./attempt/logs";
import { Attempts } from "./attempts";
import { type Clock, settlesWithin, systemClock } from "./clock";
import { MB } from "./files/entries";
import { removeTree } from "./files/remove";
import { GpuPool } from "./gpus/pool";
import { Ledger } from "./ledger";
import { PortalClient } from "./portal/client";
import { listen, type Receive } from "./portal/listener";
import { poll } from "./portal/polling";
import { announce } from "./portal/presence";
import { showDatasets } from "./provisions/datasets";
import { chooseSandbox } from "./sandboxes/choose";
import { hiddenFolders } from "./sandboxes/hidden-folders";
import type { Sandbox } from "./sandboxes/sandbox";
import { Unsandboxed } from "./sandboxes/unsandboxed";
import { TaskCache } from "./task-cache";
import { Turns } from "./turns";

export type { Clock } from "./clock";

const FIRST_HELLO_WAIT_MS = 2000;
const MAX_ADVICE_CHARS = 2000;
const NO_INBOX = { url: null, close: () => Promise.resolve() };

export interface Runner {
  /** Where the portal is told to send its messages. Null if the runner fetches them. */
  url: string | null;
  sandbox: SandboxName;
  /** With no sandbox: why not, and what to install. */
  advice: string | null;
  /** What the limits rest on here, such as "memory: cgroup, processes: cgroup, CPU: cgroup". */
  limits: string;
  gpus: Gpu[];
  /** Takes a message that needs no signature, from within this process. */
  receive: Receive;
  /** Asks for no more work, and resolves once all that it holds has ended. It must still be closed. */
  drain(): Promise<void>;
  /** Saves and hands back every attempt, tells the portal, and frees the folder. */
  close(): Promise<void>;
}

export interface RunnerOptions {
  clock?: Clock;
  log?: Logger;
  /** For a run with no portal: what plays one, and more folders to hide. */
  local?: { portal: PortalClient; hidden: string[] };
}

export async function startRunner(settings: RunnerSettings, options: RunnerOptions = {}): Promise<Runner> {
  const clock = options.clock ?? systemClock;
  const log =
    options.log ?? pino({ name: "runner", level: settings.logLevel }, destination({ fd: 2, sync: true }));
  checkAddresses(settings);

  const undo: (() => void | Promise<void>)[] = [];
  async function unwind(): Promise<void> {
    for (const step of undo.reverse()) {
      try {
        await step();
      } catch (error) {
        log.error({ err: error }, "The runner could not clear up.");
      }
    }
  }

  try {
    const dir = await claimFolder(settings.dataDir, undo);
    await showDatasets(settings, settings.datasets.keys());
    const scratch = path.join(dir, "scratch");
    const { sandbox, advice } = await findSandbox(settings, dir, options.local?.hidden);
    undo.push(() => sandbox.close());
    await sandbox.takeBack?.([scratch, path.join(dir, "attempts")]);
    // Only now are the processes of the last life sure to be gone, which choosing a sandbox sees to.
    await removeTree(scratch);
    undo.push(() => removeTree(scratch));

    const gpus = await GpuPool.open(settings, sandbox);
    for (const problem of gpus.problems) log.warn(problem);

    const portal = options.local?.portal ?? new PortalClient(settings, clock);
    const attempts = new Attempts(
      path.join(dir, "attempts"),
      await Ledger.open(path.join(dir, "seen"), clock),
      {
        portal,
        clock,
        log,
        settings,
        sandbox,
        gpus,
        starts: new Map(),
        policy: { sandbox: sandbox.name, trusted: settings.trusted, advice },
        slots: new Turns(settings.slots),
        tasks: new TaskCache(path.join(scratch, "tasks"), settings.cacheMb * MB),
        installs: new TaskCache(path.join(scratch, "installs"), settings.installCacheMb * MB),
        workDir: path.join(scratch, "attempts"),
      },
    );
    const takeUpLeftovers = await attempts.recover();

    const link = { portal, clock, log };
    const receive: Receive = (...given) => attempts.receive(...given);
    const inbox = options.local ? NO_INBOX : await openInbox(settings, link, receive);
    undo.push(
      () => inbox.close(),
      () => attempts.close(),
    );
    const { url } = inbox;
    let draining = false;
    const describe = (): Hello => ({
      url,
      slots: draining ? 0 : settings.slots,
      sandbox: sandbox.name,
      advice,
      protocol: PROTOCOL,
      version,
      gpus: gpus.devices,
      providers: [...settings.upstreams.keys()],
      datasets: [...settings.datasets.keys()],
      draining,
      freeDiskMb: freeDiskMb(dir),
    });
    const presence = announce(describe, link);
    undo.push(
      () => presence.leave(),
      () => attempts.seal(),
    );
    // The portal answers a lost attempt by sending the run again, and should know our new address by then.
    await settlesWithin(FIRST_HELLO_WAIT_MS, presence.firstTry);
    await takeUpLeftovers();

    log.info({ url, sandbox: sandbox.name, limits: sandbox.summary }, "The runner is ready.");
    let closed: Promise<void> | undefined;
    return {
      url,
      sandbox: sandbox.name,
      advice,
      limits: sandbox.summary,
      gpus: gpus.devices,
      receive,
      async drain() {
        draining = true;
        await presence.renew();
        await attempts.idle();
      },
      close: () => (closed ??= unwind()),
    };
  } catch (error) {
    await unwind();
    throw error;
  }
}

async function openInbox(
  settings: RunnerSettings,
  link: { portal: PortalClient; clock: Clock; log: Logger },
  receive: Receive,
): Promise<{ url: string | null; close(): Promise<void> }> {
  if (settings.poll) return { ...poll(settings, { ...link, receive }), url: null };
  const listener = await listen(settings, { ...link, receive });
  return { ...listener, url: settings.url ?? localUrl(settings.host, listener.port) };
}

function freeDiskMb(dir: string): number | undefined {
  try {
    const { bavail, bsize } = statfsSync(dir);
    return Math.min(Math.floor((bavail * bsize) / MB), 2 ** 31 - 1);
  } catch {
    return undefined;
  }
}

function checkAddresses({ portalUrl, url, host, port, allowHttp, poll }: RunnerSettings): void {
  if (allowHttp) return;
  const unless = "or set ASSAY_ALLOW_HTTP=true on a network that you trust";
  if (!isConfidential(portalUrl)) {
    throw new Refusal(
      "invalid",
      `ASSAY_URL is plain HTTP to another host. Use its https address, ${unless}.`,
    );
  }
  if (!poll && !isConfidential(url ?? localUrl(host, port))) {
    throw new Refusal(
      "invalid",
      `The portal would call this runner over plain HTTP. Set ASSAY_RUNNER_URL to an https address, ${unless}.`,
    );
  }
}

async function claimFolder(dataDir: string, undo: (() => void)[]): Promise<string> {
  const dir = path.join(dataDir, "runner");
  await mkdir(dir, { recursive: true, mode: 0o700 });
  undo.push(
    lockFolder(
      dir,
      (holder) => `Another runner (${holder}) is using ${dir}. Give each its own ASSAY_DATA_DIR.`,
    ),
  );
  // Sandboxes write here under their own permissions, so this is what keeps the host's other users out.
  await chmod(dir, 0o700);
  return realpath(dir);
}

async function findSandbox(
  settings: RunnerSettings,
  dir: string,
  alsoHidden: string[] = [],
): Promise<{ sandbox: Sandbox; advice: string | null }> {
  const absent = settings.folders.find((folder) => !existsSync(folder));
  if (absent) throw new Refusal("invalid", `ASSAY_SANDBOX_FOLDERS names ${absent}, which does not exist.`);
  const choice = await chooseSandbox(
    settings.sandbox,
    {
      tag: sha256(`${settings.id} ${dir}`).slice(0, 12),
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
