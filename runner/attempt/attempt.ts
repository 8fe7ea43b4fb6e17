import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { messageOf } from "@/lib/contracts/errors";
import type { RunRequest } from "@/lib/contracts/protocol";
import type { Holding } from "../attempts";
import { settlesWithin } from "../clock";
import { removeTree } from "../files/remove";
import { settleDesk } from "../graders/desk/attempt";
import type { Reporter } from "../portal/reporter";
import { mayPass } from "../portal/retry";
import { Transfers } from "../portal/transfers";
import { scrubJson } from "../scrub";
import { storable } from "../text";
import { openRecorder } from "../trajectory";
import { whyRefused } from "./admission";
import { Findings } from "./findings";
import type { AttemptVerdict } from "./verdict";
import type { Kept } from "./kept";
import { Logs } from "./logs";
import { UsageMeter } from "./meter";
import { settleModels } from "./models";
import { perform } from "./perform";
import type { Interruption, Performance, Workshop } from "./performance";
import { openingOf, reopen, reopeningOf } from "./restart";
import { GrantedSecrets } from "./secrets";

const MAX_DETAIL_CHARS = 2000;

/** How long a stopping runner goes on saving an attempt's work, and how long it waits to hear that it can. */
const STOP_SAVING_MS = 60_000;
const STOP_ASKING_MS = 3000;

const ours = (detail: string): Interruption => ({ status: "infrastructure", detail });

interface Held {
  request: RunRequest;
  reporter: Reporter;
  kept: Kept;
  /** It was accepted in an earlier life of the runner. */
  restarted: boolean;
  /** No later life will find its folder, as in a scheduler's job. */
  lastLife?: boolean;
}

/** One attempt, from its acceptance until the portal has heard how it ended. */
export class LiveAttempt implements Holding {
  // Each of these ends more than the one before.
  private readonly working = new AbortController();
  private readonly saving = new AbortController();
  private readonly settling = new AbortController();
  private readonly sending = new AbortController();
  private interruption: Interruption | null = null;
  private stopping = false;
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly held: Held,
    private readonly shop: Workshop,
  ) {}

  async run(): Promise<boolean> {
    const { reporter } = this.held;
    const { log } = this.shop;
    const { signal } = this.sending;
    if (!reporter.finished) {
      this.work = this.conclude().catch((error: unknown) => {
        // With no more heartbeats the lease runs out, and the portal tries the run again.
        log.error({ err: error }, "The attempt's end could not be written to disk.");
        this.hangUp();
      });
    }
    try {
      if ((await reporter.deliver(signal)) === "delivered") return true;
      if (!reporter.finished)
        log.warn("The portal says that the attempt is no longer this runner's. Ending it.");
      this.abandon(ours("The runner lost its hold on the attempt."));
      await this.work;
      await reporter.deliverCalls(signal);
      return reporter.finished || !this.stopping;
    } catch (error) {
      if (!signal.aborted) log.error({ err: error }, "The attempt's events could not be read.");
      return false;
    } finally {
      this.abandon(ours("The runner lost its hold on the attempt."));
      this.giveUp();
      await this.work;
      await reporter.close();
    }
  }

  abandon(interruption: Interruption): void {
    this.interrupt(interruption);
    this.saving.abort();
  }

  /** Ends the work and hands it back. What cannot be saved soon stays on disk, for the runner's next life. */
  stop(why: Interruption = { ...ours("The runner was stopped during the attempt."), stopped: true }): void {
    this.stopping = true;
    this.interrupt(why);
    const ask = async () => {
      const reply = await this.held.reporter.beat(AbortSignal.timeout(STOP_ASKING_MS));
      if (mayPass(reply) || !(await settlesWithin(STOP_SAVING_MS, this.work))) this.giveUp();
    };
    void ask();
  }

  /** Settles when its processes are gone, and its end is spooled or left to the next life. */
  get concluded(): Promise<void> {
    return this.work;
  }

  hangUp(): void {
    this.sending.abort();
  }

  /** The first reason given is the one reported. */
  private interrupt(interruption: Interruption): void {
    this.interruption ??= interruption;
    this.working.abort();
  }

  private giveUp(): void {
    this.saving.abort();
    this.settling.abort();
  }

  private async conclude(): Promise<void> {
    const { reporter, kept } = this.held;
    const { log } = this.shop;
    const performance = await this.gather();
    const { logs, timings, secrets } = performance;
    const lost = (error: unknown) => log.error({ err: error }, "Part of a log was lost.");

    const verdict = reporter.progress.graded ? null : await this.reachVerdict(performance);
    await logs.flush().catch(lost);
    if (verdict?.status === "graded") {
      const { results, notes } = verdict;
      await reporter.emit("run.graded", { results, notes: notes && scrubJson(notes, secrets.scrubber) });
    }
    const leftForLater = this.stopping && kept.unsaved && !this.held.lastLife;
    const woundUp = !leftForLater && (await this.windUp(performance));
    await performance.trajectory.close();
    await logs.close().catch(lost);
    if (!woundUp) return log.warn("An attempt was left on disk, to go on when the runner is started again.");

    const ending =
      verdict && verdict.status !== "graded"
        ? { ...verdict, detail: storable(secrets.scrubber.text(verdict.detail), MAX_DETAIL_CHARS) }
        : { status: "graded" as const, detail: null };
    await reporter.emit("run.finished", { ...ending, timings });
    log.info({ ...ending, timings }, "An attempt ended.");
  }

  private async gather(): Promise<Performance> {
    const { shop } = this;
    const { request, reporter, kept } = this.held;
    const { attempt } = request;
    const { signal } = this.working;
    const dir = path.join(shop.workDir, attempt);
    const secrets = new GrantedSecrets(request.grant);
    const { scrubber } = secrets;
    const logs = new Logs(
      (data) => reporter.emit("run.log", data),
      scrubber,
      structuredClone(reporter.progress.logs),
    );
    if (shop.preface) logs.note(shop.preface);
    const transfers = new Transfers({ ...shop, attempt, signal, scratch: dir, beats: () => reporter.beats });
    return {
      ...shop,
      request,
      reporter,
      kept,
      dir,
      secrets,
      logs,
      signal,
      saving: this.saving.signal,
      timings: {},
      meter: new UsageMeter(request, reporter),
      transfers,
      findings: new Findings(reporter, transfers, scrubber),
      trajectory: await openRecorder({
        ...shop,
        dir: kept.trajectory,
        attempt,
        resumed: request.resume !== undefined,
        scrubber,
        note: (line) => logs.note(line),
      }),
      handBack: (reason) => this.interrupt({ ...ours(reason), needsLab: true }),
    };
  }

  private async reachVerdict(performance: Performance): Promise<AttemptVerdict> {
    const { request, policy, slots, gpus, signal, dir, log } = performance;
    try {
      const refusal = whyRefused(request, policy);
      if (refusal) return ours(refusal);
      const opening = this.held.restarted ? reopeningOf(performance) : openingOf(performance);
      if (!opening) return this.interruption ?? ours("The runner died during the attempt.");
      if (this.held.restarted) await reopen(performance, opening);

      const onDevices = async () => {
        try {
          await mkdir(dir, { recursive: true });
          return await gpus.use(request.limits, request.gpus, signal, (devices) =>
            perform(performance, opening, devices),
          );
        } finally {
          await removeTree(dir).catch((error: unknown) =>
            log.error({ err: error }, `${dir} is left behind.`),
          );
        }
      };
      return await slots.take(onDevices, signal);
    } catch (error) {
      if (this.interruption) return this.interruption;
      log.warn({ err: error }, "An attempt failed through no fault of its agent.");
      return ours(messageOf(error));
    }
  }

  /** Sends the rest of the trajectory and settles the bill. False if the runner's stop cut that short. */
  private async windUp(performance: Performance): Promise<boolean> {
    const { signal } = this.settling;
    const { gateway, desk, trajectory } = this.held.kept;
    if (![gateway, desk, trajectory].some(existsSync)) return true;
    try {
      await settleModels(performance, signal);
      await settleDesk(performance, signal);
      await performance.trajectory.finish(null, signal);
    } catch (error) {
      if (signal.aborted) return false;
      performance.log.warn({ err: error }, "An attempt's accounts could not be settled.");
    }
    return true;
  }
}
