import { readdir } from "node:fs/promises";
import { messageOf } from "@/lib/contracts/errors";
import { toNanoUsd } from "@/lib/contracts/models";
import type { Label } from "@/lib/contracts/resume";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { Mirror } from "../files/mirror";
import { removeTree } from "../files/remove";
import type { Transfers } from "../portal/transfers";
import type { Pauses } from "../sandboxes/pauses";
import type { Bench } from "./bench";
import { recordLinks } from "./links";
import { keepMoment } from "./moments";
import type { Performance } from "./performance";

const BUDGET_SHARE = 0.1;

type Part = "checkpoint" | "logs";

/** To run again from the start is fair to any agent but one that says it can go on, or has less money than it had. */
export const canResume = ({ kept, reporter }: Pick<Performance, "kept" | "reporter">) =>
  !kept.startsAfresh && (kept.resumes || reporter.progress.hasSpent);

/** Saves the workspace and ASSAY_LOGS as they are at one moment, for another attempt to go on from. */
export class Checkpoints {
  private readonly noted = new Set<string>();

  constructor(
    private readonly performance: Performance,
    private readonly bench: Bench,
    private readonly pauses: Pauses,
  ) {}

  /** A fault gives back the time since the last one, but not the money, so spending brings the next one forward. */
  async saveWhenDue(signal: AbortSignal): Promise<void> {
    const { request, reporter, meter, clock, settings } = this.performance;
    const enoughNanoUsd = toNanoUsd(request.limits.budgetUsd) * BUDGET_SHARE;
    let spentNanoUsd = 0;
    let due = new AbortController();
    // What was spent before a restart of the runner may be in no checkpoint yet.
    if (reporter.progress.hasSpent) due.abort();
    signal.addEventListener("abort", () => due.abort());
    meter.on("charged", ({ costNanoUsd }) => {
      spentNanoUsd += costNanoUsd;
      if (spentNanoUsd > 0 && spentNanoUsd >= enoughNanoUsd) due.abort();
    });
    while (!signal.aborted) {
      await clock.sleep(settings.checkpointSec * 1000, due.signal);
      spentNanoUsd = 0;
      due = new AbortController();
      if (!signal.aborted && (canResume(this.performance) || this.isGraded))
        await this.trySave(signal, { running: true });
    }
  }

  /** For an agent that was cut short, once its processes have ended. */
  async saveLast(): Promise<void> {
    const { kept, saving } = this.performance;
    if (canResume(this.performance)) kept.unsaved = !(await this.trySave(saving, { running: false }));
  }

  private get isGraded(): boolean {
    return this.bench.task.spec.gradesCheckpoints === true;
  }

  /** One that fails leaves the one before it in place, and the agent at work. */
  private async trySave(signal: AbortSignal, { running }: { running: boolean }): Promise<boolean> {
    const { kept, log } = this.performance;
    const copy = (dir: string) =>
      new Mirror(dir, this.bench.newPath("checkpoint"), this.bench.room(), signal);
    const [workspace, logs] = [copy(kept.workspace), copy(kept.logs)];
    try {
      const usedSec = await this.capture([workspace, logs], running);
      if (!canResume(this.performance)) {
        await this.pack("checkpoint", workspace, (bundle) => keepMoment(kept.moments, bundle, usedSec));
        return true;
      }
      await recordLinks({ workspace: workspace.target, logs: logs.target }, this.bench.workspacePath);
      const transfers = this.performance.transfers.until(signal);
      const hasLogs = (await readdir(logs.target)).length > 0;
      const logsHash = hasLogs ? await this.send(transfers, "logs", logs) : undefined;
      await this.send(transfers, "checkpoint", workspace, { logs: logsHash, usedSec });
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      log.warn({ err: error }, "A checkpoint was not saved.");
      this.noteOnce(`A checkpoint was not saved. ${messageOf(error)}`);
      return false;
    } finally {
      for (const { target } of [workspace, logs])
        await removeTree(target).catch((error: unknown) =>
          log.error({ err: error }, `${target} is left behind.`),
        );
    }
  }

  /** Most is copied while the agent works, so that it is frozen only for what it has changed of late. */
  private async capture(mirrors: Mirror[], running: boolean): Promise<number> {
    for (const mirror of mirrors) await mirror.prepare({ ahead: running });
    const release = this.pauses.hold();
    try {
      await this.pauses.settled();
      for (const mirror of mirrors) await mirror.complete();
      return this.performance.meter.usage.usedSec;
    } finally {
      release();
    }
  }

  private send(
    transfers: Transfers,
    kind: Part,
    mirror: Mirror,
    more: Omit<Label, "hash"> = {},
  ): Promise<string> {
    return this.pack(kind, mirror, async (bundle) => {
      if (!(await transfers.offer(kind, { hash: bundle.hash, ...more })))
        await transfers.save(kind, bundle, more);
      if (this.isGraded && more.usedSec !== undefined)
        await keepMoment(this.performance.kept.moments, bundle, more.usedSec);
    });
  }

  /** Gives the content hash. */
  private async pack(
    kind: Part,
    mirror: Mirror,
    use: (bundle: FrozenBundle) => Promise<void>,
  ): Promise<string> {
    const bundle = await this.bench.pack(mirror.target);
    try {
      await removeTree(mirror.target);
      for (const notice of [...mirror.notices, ...bundle.notices])
        this.noteOnce(`In a checkpoint${kind === "logs" ? " of ASSAY_LOGS" : ""}: ${notice}`);
      await use(bundle);
      return bundle.hash;
    } finally {
      await bundle.dispose();
    }
  }

  private noteOnce(line: string): void {
    if (!this.noted.has(line)) this.performance.logs.note(line);
    this.noted.add(line);
  }
}
