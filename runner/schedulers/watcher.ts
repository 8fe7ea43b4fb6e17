import type { Logger } from "pino";
import { messageOf } from "@/lib/contracts/errors";
import { abortable } from "../abortable";
import type { RunnerClock } from "../clock";
import type { Scheduler, SeenJob } from "./scheduler";

/** Asks the scheduler about all jobs at once, at most once a period, and not at all while nobody wants to know. */
export class Watcher {
  private coming: Promise<SeenJob[] | null> | null = null;
  private rested: Promise<unknown> = Promise.resolve();
  private silent = false;

  constructor(
    private readonly scheduler: Pick<Scheduler, "name" | "look">,
    private readonly options: { pollSec: number; log: Logger; closing: AbortSignal; clock: RunnerClock },
  ) {}

  /** An attempt's jobs, by a look that begins after this call. Null if the scheduler did not answer. */
  async next(attempt: string, signal: AbortSignal): Promise<SeenJob[] | null> {
    signal.throwIfAborted();
    const seen = await abortable((this.coming ??= this.rested.then(() => this.look())), signal);
    return seen && seen.filter((job) => job.attempt === attempt);
  }

  private look(): Promise<SeenJob[] | null> {
    const { pollSec, log, closing, clock } = this.options;
    const { name } = this.scheduler;
    const looking = this.scheduler.look(closing).then(
      (seen) => {
        if (this.silent) log.warn(`${name} answers again.`);
        this.silent = false;
        return seen;
      },
      (error: unknown) => {
        if (!this.silent && !closing.aborted)
          log.warn(`${name} does not answer (${messageOf(error)}). Its jobs are taken to go on.`);
        this.silent = true;
        return null;
      },
    );
    this.coming = null;
    this.rested = looking.then(() => clock.sleep(pollSec * 1000, closing));
    return looking;
  }
}
