import { chmod, mkdir, realpath } from "node:fs/promises";
import path from "node:path";
import type { Logger } from "pino";
import { isConfidential, localUrl } from "@/lib/contracts/address";
import { Refusal } from "@/lib/contracts/errors";
import type { Gpu } from "@/lib/contracts/gpus";
import { type Hello, PROTOCOL, type SandboxName } from "@/lib/contracts/hello";
import type { RunnerSettings } from "@/lib/env";
import { lockFolder } from "@/lib/formats/folder-lock";
import { version } from "../package.json";
import { Attempts } from "./attempts";
import { type RunnerClock, settlesWithin, systemClock } from "./clock";
import { DISK_FULL, freeDiskMb, lacksRoom } from "./files/room";
import { Sightings } from "./sightings";
import { openRunnerLog } from "./log";
import { type PortalLink, PortalClient } from "./portal/client";
import { listenForMessages, type Receive } from "./portal/listener";
import { poll } from "./portal/polling";
import { announce } from "./portal/presence";
import { openCluster } from "./schedulers";
import { type Undo, unwind } from "./undo";
import { openMachine } from "./workplace";

const FIRST_HELLO_WAIT_MS = 2000;
const NO_INBOX = { url: null, close: () => Promise.resolve() };

export interface StartedRunner {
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
  /** Saves and hands back every attempt, tells the portal, and frees the folder. A scheduler's jobs go on. */
  close(): Promise<void>;
}

export interface RunnerOptions {
  clock?: RunnerClock;
  log?: Logger;
  /** For a run with no portal: what plays one, and more folders to hide. */
  local?: { portal: PortalClient; hidden: string[] };
}

export async function startRunner(
  settings: RunnerSettings,
  options: RunnerOptions = {},
): Promise<StartedRunner> {
  const clock = options.clock ?? systemClock;
  const log = options.log ?? openRunnerLog(settings);
  checkAddresses(settings);

  const undo: Undo = [];
  try {
    const dir = await claimFolder(settings.dataDir, undo);
    const portal = options.local?.portal ?? new PortalClient(settings, clock);
    const link = { portal, clock, log };
    const premises = { ...link, dir, undo };
    const place = settings.scheduler
      ? await openCluster(settings, settings.scheduler, premises)
      : await openMachine(settings, premises, options.local?.hidden ?? []);
    const { sandbox, advice, limits, gpus } = place;
    const sightings = await Sightings.open(path.join(dir, "seen"), clock);
    const attempts = new Attempts(place.attemptsDir, sightings, place.open, log);
    const takeUpLeftovers = await attempts.recover();

    let wasFull = false;
    const isFull = () => {
      const full = !options.local && lacksRoom(dir);
      if (full && !wasFull) log.warn({ dir }, `${DISK_FULL} It takes no work until there is room.`);
      return (wasFull = full);
    };
    const receive: Receive = async (id, message) => {
      if (message.type === "run.requested" && isFull()) throw new Refusal("unavailable", DISK_FULL);
      return attempts.receive(id, message);
    };
    const inbox = options.local ? NO_INBOX : await openInbox(settings, link, receive);
    undo.push(
      () => inbox.close(),
      () => attempts.close(),
    );
    const { url } = inbox;
    let draining = false;
    const describe = (): Hello => ({
      url,
      slots: draining || isFull() ? 0 : settings.slots,
      sandbox,
      advice,
      protocol: PROTOCOL,
      version,
      gpus,
      scheduler: place.scheduler(),
      providers: [...settings.upstreams.keys()],
      datasets: [...settings.datasets.keys()],
      draining: draining || wasFull,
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

    log.info({ url, sandbox, limits }, "The runner is ready.");
    let closed: Promise<void> | undefined;
    return {
      url,
      sandbox,
      advice,
      limits,
      gpus,
      receive,
      async drain() {
        draining = true;
        await presence.renew();
        await attempts.idle();
      },
      close: () => (closed ??= unwind(undo, log)),
    };
  } catch (error) {
    await unwind(undo, log);
    throw error;
  }
}

async function openInbox(
  settings: RunnerSettings,
  link: PortalLink,
  receive: Receive,
): Promise<{ url: string | null; close(): Promise<void> }> {
  if (settings.poll) return { ...poll(settings, { ...link, receive }), url: null };
  const listener = await listenForMessages(settings, { ...link, receive });
  return { ...listener, url: settings.url ?? localUrl(settings.host, listener.port) };
}

export function checkAddresses({ portalUrl, url, host, port, allowHttp, poll }: RunnerSettings): void {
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

async function claimFolder(dataDir: string, undo: Undo): Promise<string> {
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
