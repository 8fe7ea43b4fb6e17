import { mkdir, realpath } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import path from "node:path";
import { describeGpuNeed } from "@/lib/contracts/gpus";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { runnerSettings } from "@/lib/env";
import { lockFolder } from "@/lib/formats/folder-lock";
import { LiveAttempt } from "../attempt/attempt";
import { Kept } from "../attempt/kept";
import type { Interruption } from "../attempt/performance";
import { settlesWithin, systemClock } from "../clock";
import { ownFolder } from "../files/own-folder";
import { removeTree } from "../files/remove";
import { lacksRoom } from "../files/room";
import { openRunnerLog } from "../log";
import { disowned, PortalClient, succeeded } from "../portal/client";
import { Reporter } from "../portal/reporter";
import { persist } from "../portal/retry";
import type { Sandbox } from "../sandboxes/sandbox";
import { type Undo, unwind } from "../undo";
import { openWorkshop } from "../workplace";
import { JobFolder, type Ticket } from "./folder";
import { SCHEDULERS } from "./kinds";
import type { Placement } from "./scheduler";

/** A node that cannot reach the portal must say so, and a portal that is being restarted must be waited for. */
const FIRST_CONTACT_MS = 5 * 60_000;
const LAST_WORDS_MS = 20_000;
/** How long after a sandbox's processes the job's own may get the signal that ends them all. */
const SIGNAL_LAG_MS = 250;

/** The whole life of a job: one attempt, with no word from the runner that submitted it. `evicted` is SIGTERM. */
export async function workInJob(dir: string, evicted: AbortSignal): Promise<void> {
  const folder = new JobFolder(dir);
  const ticket = await folder.readTicket();
  if (!ticket)
    throw new Refusal("not-found", `${dir} holds no ticket: its attempt has been taken, or has ended.`);
  const placement = SCHEDULERS[ticket.scheduler].placement();
  const log = openRunnerLog({ logLevel: settingsOf(ticket, placement, dir).logLevel });
  const undo: Undo = [];
  try {
    const { request } = ticket;
    const scratch = await ownFolder(
      path.join(ticket.scratch ?? tmpdir(), `${path.basename(path.dirname(dir))}-${hostname()}`),
    );
    const settings = settingsOf(ticket, placement, await claimPlace(scratch, undo));
    const own = path.join(settings.dataDir, "runner");
    await mkdir(own, { recursive: true });
    undo.push(() => removeTree(own));

    const portal = new PortalClient({ ...settings, keyOf: request.attempt }, systemClock);
    const premises = { dir: own, portal, clock: systemClock, log, undo };
    const opened = await openWorkshop(settings, premises, [scratch, path.dirname(dir)]);
    if (opened.gpus.devices.length < request.limits.gpus) {
      const found = `${placement.where} can use ${opened.gpus.devices.length}`;
      const problems = opened.gpus.problems.join(" ");
      throw new Refusal(
        "unavailable",
        `The run needs ${describeGpuNeed(request.limits)}, and ${found}. ${problems}`,
      );
    }
    const sandbox = wary(opened.sandbox, evicted);
    const shop = { ...opened, sandbox, preface: `This attempt is ${placement.where}.` };

    await removeTree(path.join(own, "attempts"));
    if (lacksRoom(own))
      throw new Refusal("unavailable", `${scratch} is on a full disk. See ASSAY_JOB_SCRATCH.`);
    const kept = path.join(own, "attempts", request.attempt);
    await mkdir(kept, { recursive: true });
    const reporter = await Reporter.open(kept, request, shop);
    const giveUp = () => performance.now() > FIRST_CONTACT_MS;
    const reply = await persist("reach the portal", () => reporter.beat(evicted), {
      ...shop,
      signal: evicted,
      giveUp,
    });
    if (disowned(reply)) return;
    if (!succeeded(reply))
      throw new Refusal("unavailable", `The node cannot work for ${settings.portalUrl} (${reply.summary}).`);
    if (!(await folder.take(placement.where))) return;

    const attempt = new LiveAttempt(
      { request, reporter, kept: new Kept(kept), restarted: false, lastLife: true },
      shop,
    );
    await runToItsEnd(attempt, { ...placement, workSec: ticket.workSec }, evicted);
  } catch (error) {
    if (!evicted.aborted) throw error;
  } finally {
    await unwind(undo, log);
  }
}

function settingsOf({ variables, key, request }: Ticket, { gpus }: Placement, dataDir: string) {
  return runnerSettings({
    ...variables,
    ASSAY_RUNNER_SECRET: key,
    ASSAY_RUNNER_SLOTS: "1",
    ASSAY_DATA_DIR: dataDir,
    ASSAY_GPUS: request.limits.gpus > 0 && gpus.length > 0 ? gpus.join() : "none",
  });
}

/** A node's jobs take numbered folders in turn, so that each clears up after one that was killed there. */
async function claimPlace(scratch: string, undo: Undo): Promise<string> {
  for (let number = 0; ; number++) {
    const dir = path.join(scratch, String(number));
    try {
      undo.push(lockFolder(dir, () => "taken"));
      return await realpath(dir);
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  }
}

/** A scheduler signals all of a job's processes. An agent or a grader that is reached first has not crashed. */
function wary(sandbox: Sandbox, evicted: AbortSignal): Sandbox {
  const { name, owner, summary, images } = sandbox;
  return {
    ...{ name, owner, summary, images },
    takeBack: sandbox.takeBack?.bind(sandbox),
    prepareImage: sandbox.prepareImage.bind(sandbox),
    close: sandbox.close.bind(sandbox),
    async launch(job, entry) {
      const launch = await sandbox.launch(job, entry);
      const dispose = async () => {
        await launch.dispose();
        await systemClock.sleep(SIGNAL_LAG_MS, evicted);
        evicted.throwIfAborted();
      };
      return { ...launch, dispose };
    },
  };
}

async function runToItsEnd(
  attempt: LiveAttempt,
  { where, workSec }: { where: string; workSec: number },
  evicted: AbortSignal,
): Promise<void> {
  evicted.throwIfAborted();
  const preempted: Interruption = {
    status: "infrastructure",
    detail: `${where} was ended early by the cluster, as when it is pre-empted.`,
    stopped: true,
  };
  // This one counts as a fault, or a step that never fits would be tried for ever.
  const late: Interruption = {
    status: "infrastructure",
    detail: `${where} reached the end of the ${workSec} s that it had asked for. Raise ASSAY_JOB_EXTRA_SEC.`,
  };
  const ended = new AbortController();
  // In the signal's own turn, before any step can take its end for a failure.
  evicted.addEventListener("abort", () => attempt.stop(preempted), { signal: ended.signal });
  const done = attempt.run().finally(() => ended.abort());
  await systemClock.sleep(
    Math.max(0, workSec * 1000 - performance.now()),
    AbortSignal.any([evicted, ended.signal]),
  );
  if (ended.signal.aborted) return;
  if (!evicted.aborted) attempt.stop(late);
  await attempt.concluded;
  await settlesWithin(LAST_WORDS_MS, done);
  attempt.hangUp();
  await done;
}
