import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Stage, StageTurn } from "@/lib/contracts/graders/review";
import { toNanoUsd, toUsd } from "@/lib/contracts/models";
import type { PreparedAgent } from "../agents/prepare";
import type { Bench, Step } from "../attempt/bench";
import { afterRestoringLinks, passLinksOn } from "../attempt/links";
import type { Models } from "../attempt/models";
import type { Performance } from "../attempt/performance";
import { removeTree } from "../files/remove";
import type { JobEnd } from "../sandboxes/run-job";
import { briefFor, turnTitle } from "./brief";
import { closeTurn } from "./outcome";
import { StagePlan, reopened } from "./plan";
import { turnLogFolders, readRecord, writeRecord } from "./record";

interface Agent {
  manifest: PreparedAgent["manifest"];
  models: () => Models | null;
}

/** Starts an agent once for each turn of its task's stages. To the rest of the attempt it is one job. */
export class StagedRun {
  private readonly plan: StagePlan;
  private turns: StageTurn[] = [];
  private started = false;
  private spentBeforeNanoUsd = 0;

  constructor(
    private readonly performance: Performance,
    private readonly bench: Bench,
    stages: Stage[],
    private readonly agent: Agent,
  ) {
    this.plan = new StagePlan(stages, performance.request.limits.timeSec);
  }

  /** When the turn that is under way must end, on the run's clock. */
  readonly untilSec = (): number => (this.turns.length > 0 ? this.plan.untilSec(this.turn) : 0);

  /** `whole` is the step that an unstaged run would take. */
  async run(whole: Step): Promise<JobEnd> {
    const { request, kept, findings } = this.performance;
    const record = await readRecord(kept.logs);
    this.turns = record?.turns ?? [this.plan.first(this.nowSec)];
    if (record && record.run !== request.run) this.turns = reopened(record.turns);
    this.spentBeforeNanoUsd = this.agent.models()?.gateway.spentNanoUsd ?? 0;

    for (let resumed = record !== null, durationMs = 0; ; resumed = false) {
      const end = await this.take(whole, resumed);
      durationMs += end.durationMs;
      // No later turn could make a call, or write a file.
      const isSpent = this.agent.models()?.exhausted === true || end.breach?.limit === "disk";
      const [stage, folder] = [this.plan.stageOf(this.turn), turnLogFolders(kept.logs, this.turns).at(-1)!];
      const closed = await closeTurn(this.performance, this.turn, { stage, end, isSpent, folder });
      const next = isSpent ? null : this.plan.after(closed, this.nowSec);
      this.turns = [...this.turns.slice(0, -1), closed, ...(next ? [next] : [])];
      if (!next) {
        // The record keeps its last turn open, as an agent that had no end reported is started again.
        await findings.add({ kind: "stage", key: "", turns: this.turns });
        // A self-review that crashed or ran long has done the work no harm.
        const wasReview = closed.step === "self-review" && !isSpent;
        return { ...end, ...(wasReview && { exitCode: 0, breach: null }), durationMs };
      }
      // Whatever its manifest says, an agent that has ended a turn is one that goes on from its files.
      kept.markResumes();
      // A runner that is killed goes on from its last report, which must not be before the turn began.
      await this.performance.meter.report();
    }
  }

  private async take(whole: Step, resumed: boolean): Promise<JobEnd> {
    const { request, kept, signal, logs, findings } = this.performance;
    const { turns, turn, bench } = this;
    const folders = turnLogFolders(kept.logs, turns);
    const own = folders.pop()!;
    if (!resumed || !existsSync(own)) await bench.folderAt(own);
    await writeRecord(kept.logs, { run: request.run, turns });

    const timeSec = Math.max(this.untilSec() - this.nowSec, 0.001);
    const { ASSAY_INSTRUCTION: task, ASSAY_LOGS: allLogs } = whole.shown ?? {};
    const text = Buffer.concat([
      await readFile(task!.source),
      Buffer.from(briefFor(this.plan, turns, timeSec)),
    ]);
    const name = path.basename(task!.target);
    const brief = await bench.folder("instruction", (dir) => writeFile(path.join(dir, name), text));

    const works = turn.step === "work";
    const { command, resume } = this.agent.manifest;
    if (works) await passLinksOn(kept.logs, own);
    const start = resumed ? (resume ?? command) : command;
    const variables = { ...whole.variables };
    if (!resumed) delete variables.ASSAY_RESUMED;
    try {
      return await bench.run({
        ...whole,
        command: works ? afterRestoringLinks(start, own) : start,
        timeSec,
        counted: works ? folders : [...folders, kept.workspace],
        shown: {
          ...whole.shown,
          ASSAY_WORKSPACE: { source: kept.workspace, target: bench.workspacePath, writable: works },
          ASSAY_INSTRUCTION: { ...task!, source: path.join(brief, name) },
          ASSAY_LOGS: { ...allLogs!, source: own },
        },
        variables: {
          ...variables,
          ASSAY_STAGE: turn.stage,
          ASSAY_STEP: turn.step,
          ASSAY_DEADLINE: new Date(Date.now() + timeSec * 1000).toISOString(),
          ASSAY_BUDGET_USD: String(this.leftUsd),
        },
        hooks: {
          ...whole.hooks,
          onStart: async () => {
            if (!this.started) await whole.hooks?.onStart?.();
            this.started = true;
            logs.note(`${turnTitle(this.plan, turn)}${resumed ? ", goes on" : ""}.`);
            await findings.add({ kind: "stage", key: "", turns });
            // A checkpoint that began between two turns had no job to freeze.
            const pauses = whole.hooks?.pauses;
            while (pauses?.paused) await once(pauses, "change", { signal });
          },
        },
      });
    } finally {
      await removeTree(brief);
    }
  }

  private get turn(): StageTurn {
    return this.turns.at(-1)!;
  }

  private get nowSec(): number {
    return this.performance.meter.usage.usedSec;
  }

  private get leftUsd(): number {
    const models = this.agent.models();
    if (!models) return this.performance.request.limits.budgetUsd;
    return toUsd(
      Math.max(0, toNanoUsd(models.leftUsd) - (models.gateway.spentNanoUsd - this.spentBeforeNanoUsd)),
    );
  }
}
