import { isRefusal, messageOf } from "@/lib/contracts/errors";
import { runnerPaths, type RunRequest } from "@/lib/contracts/protocol";
import { attemptKeySchema } from "@/lib/contracts/scheduler";
import type { SchedulerSettings } from "@/lib/env";
import { newMessageId } from "@/lib/formats/signature";
import type { Holding } from "../attempts";
import { disowned, type PortalLink, type Reply } from "../portal/client";
import { eventOf } from "../portal/reporter";
import { persist } from "../portal/retry";
import { lastLines } from "../sandboxes/program";
import { storable } from "../text";
import type { Turns } from "../turns";
import type { JobFolder } from "./folder";
import { resourcesFor } from "./resources";
import { isOver, type Scheduler, type SeenJob } from "./scheduler";
import type { Watcher } from "./watcher";

const BEATS_PER_LEASE = 4;
/** A submission that fails is tried again after one look, then after two, and so on up to this. */
const MAX_LOOKS_BETWEEN_TRIES = 6;

export interface Cluster extends PortalLink {
  scheduler: Scheduler;
  watcher: Watcher;
  /** One at a time, for the controller's sake. */
  submissions: Turns;
  settings: SchedulerSettings;
}

/** An ending that the job could not report. It is never the lab's fault. */
interface Ending {
  detail: string;
  stopped?: boolean;
}

/**
 * An attempt that is given to a job. The runner keeps its lease until the job takes its ticket, and then only looks
 * on: were it to go on, a node's death would be unseen until the scheduler saw it.
 */
export class Delegation implements Holding {
  readonly concluded = Promise.resolve();
  /** The runner is stopping, and the job goes on without it. */
  private readonly leaving = new AbortController();
  /** The job is no longer wanted, or the runner is stopping. */
  private readonly caring = new AbortController();
  private news = new AbortController();
  private waiting: string;
  private jobs: Pick<SeenJob, "id">[] = [];

  constructor(
    private readonly held: { request: RunRequest; folder: JobFolder; restarted: boolean },
    private readonly cluster: Cluster,
  ) {
    this.waiting = `Its job is with ${cluster.scheduler.name}, and has not started.`;
  }

  async run(): Promise<boolean> {
    const { signal } = this.caring;
    const keeping = this.keepLease(signal);
    try {
      const ending = await this.oversee(signal).catch((error: unknown) =>
        signal.aborted ? null : { detail: messageOf(error) },
      );
      this.leaving.signal.throwIfAborted();
      this.abandon();
      await this.held.folder.removeTicket();
      if (ending) await this.report(ending);
      await this.endJobs();
      return true;
    } catch (error) {
      if (!this.leaving.signal.aborted)
        this.cluster.log.error({ err: error }, "A job could not be cleared away.");
      return false;
    } finally {
      this.abandon();
      await keeping;
    }
  }

  abandon(): void {
    this.caring.abort();
    this.news.abort();
  }

  stop(): void {
    this.leaving.abort();
    this.abandon();
  }

  hangUp(): void {
    this.stop();
  }

  private async oversee(signal: AbortSignal): Promise<Ending> {
    const { request, folder, restarted } = this.held;
    const { scheduler, watcher } = this.cluster;
    const look = () => watcher.next(request.attempt, signal);
    let failures = 0;
    let looksToWait = 0;
    // A submission may have gone through unheard, so each but the very first follows a look.
    for (let seen = restarted ? await look() : []; ; seen = await look()) {
      if (!seen) {
        this.say(`${scheduler.name} does not answer.`);
      } else if (seen.length > 0) {
        const ending = await this.consider(seen);
        if (ending) return ending;
      } else if (folder.isSubmitted || folder.isTaken) {
        this.jobs = [];
        return { detail: `${scheduler.name} no longer lists the job, which reported no end.` };
      } else if (--looksToWait < 0 && !(await this.submit(signal))) {
        looksToWait = Math.min(failures++, MAX_LOOKS_BETWEEN_TRIES - 1);
      }
    }
  }

  /** False if it may go through later. */
  private async submit(signal: AbortSignal): Promise<boolean> {
    const { request, folder } = this.held;
    const { scheduler, submissions, settings, log } = this.cluster;
    const reply = await this.insist("fetch a job's key", () => this.askForKey(signal), signal);
    if (reply.status === 409) this.abandon();
    const key = attemptKeySchema.safeParse(reply.body).data?.key;
    if (!key)
      throw new Error(`The job got no key, as ${reply.summary}. The portal may be older than the runner.`);

    const resources = resourcesFor(request, settings);
    const { name, passedOn: variables, scratch } = settings;
    await folder.writeTicket({
      scheduler: name,
      request,
      key,
      variables,
      scratch,
      workSec: resources.workSec,
    });
    const order = {
      ...resources,
      attempt: request.attempt,
      dir: folder.dir,
      script: await folder.writeScript(settings),
    };
    let id: string;
    try {
      id = await submissions.take(() => scheduler.submit(order, this.leaving.signal), signal);
    } catch (error) {
      if (isRefusal(error) || signal.aborted) throw error;
      if (this.say(`${scheduler.name} takes no job just now, and is asked again.`))
        log.warn(`A job could not be submitted (${messageOf(error)}). Trying again.`);
      return false;
    }
    this.jobs = [{ id }];
    await folder.markSubmitted(id);
    log.info({ job: id, ...resources }, "A job was submitted.");
    return true;
  }

  private async consider(seen: SeenJob[]): Promise<Ending | null> {
    const { folder } = this.held;
    const live = seen.filter((job) => !isOver(job));
    const { id, state, why } = live[0] ?? seen[0]!;
    this.jobs = live;
    if (!folder.isSubmitted) await folder.markSubmitted(id);
    if (state === "waiting" || state === "running") {
      this.say(why);
      return null;
    }
    const output = await folder.output(id);
    if (output) this.cluster.log.warn({ job: id, output }, "A job printed this.");
    if (state !== "ended") return { detail: why, stopped: state !== "unfit" };
    if (output === null)
      return { detail: `${why} It left no output: check that the node sees ASSAY_JOB_DIR.` };
    const said = lastLines(output.replace(/^\{"level".*$\n?/gm, ""));
    return { detail: said ? `${why} It said: ${said}` : why };
  }

  /** Gives whether that is news. */
  private say(waiting: string): boolean {
    if (waiting === this.waiting) return false;
    this.waiting = waiting;
    if (!this.held.folder.isTaken) this.news.abort();
    return true;
  }

  private async keepLease(signal: AbortSignal): Promise<void> {
    const { request, folder } = this.held;
    const { portal, clock } = this.cluster;
    const leaseMs = request.leaseSec * 1000;
    while (!signal.aborted) {
      const news = (this.news = new AbortController());
      if (folder.isTaken) {
        const reply = await this.askForKey(signal);
        // A job that has delivered its result is clearing up by now, and is given this long to end by itself.
        await clock.sleep(leaseMs, signal);
        if (disowned(reply)) this.abandon();
      } else {
        const beat = eventOf(request, clock, "run.heartbeat", { phase: "preparing", waiting: this.waiting });
        const timeout = AbortSignal.timeout(leaseMs / BEATS_PER_LEASE);
        const reply = await portal.postEvent(
          newMessageId(),
          JSON.stringify(beat),
          AbortSignal.any([signal, timeout]),
        );
        if (disowned(reply)) this.abandon();
        if (!timeout.aborted) await clock.sleep(leaseMs / BEATS_PER_LEASE, news.signal);
      }
    }
  }

  /** Unless the job has reported an end itself. */
  private async report({ detail, stopped }: Ending): Promise<void> {
    const { portal, clock, log } = this.cluster;
    const { signal } = this.leaving;
    if ((await this.insist("ask about an attempt", () => this.askForKey(signal), signal)).status === 409)
      return;
    log.warn(detail);
    const data = { status: "infrastructure", detail: storable(detail, 2000), timings: {}, stopped } as const;
    const [id, text] = [
      newMessageId(),
      JSON.stringify(eventOf(this.held.request, clock, "run.finished", data)),
    ];
    await this.insist("deliver an event", () => portal.postEvent(id, text, signal), signal);
  }

  /** Returns only once the scheduler has said that none is left. */
  private async endJobs(): Promise<void> {
    const { scheduler, watcher, log } = this.cluster;
    const { signal } = this.leaving;
    const cancelled = new Set<string>();
    for (let live: Pick<SeenJob, "id">[] | null = this.jobs; ;) {
      const ids = (live ?? []).map(({ id }) => id).filter((id) => !cancelled.has(id));
      try {
        if (ids.length > 0) await scheduler.cancel(ids, signal);
        for (const id of ids) cancelled.add(id);
      } catch (error) {
        signal.throwIfAborted();
        log.warn(`A job could not be cancelled (${messageOf(error)}). Trying again.`);
      }
      live = (await watcher.next(this.held.request.attempt, signal))?.filter((job) => !isOver(job)) ?? null;
      if (live?.length === 0) return;
    }
  }

  private askForKey(signal: AbortSignal): Promise<Reply> {
    return this.cluster.portal.call(
      "GET",
      runnerPaths.attempt(this.held.request.attempt, "key"),
      null,
      signal,
    );
  }

  private insist(what: string, tryOnce: () => Promise<Reply>, signal: AbortSignal): Promise<Reply> {
    return persist(what, tryOnce, { ...this.cluster, signal });
  }
}
