import { DEFAULT_SEED, LEVEL, MAX_EXACT_TASKS, TIE } from "./constants";
import { expandedTail } from "./distributions";
import { overRuns, overTasks } from "./estimators";
import { drawResamples, enumerateResamples, type Resamples } from "./resamples";
import { aggregate, type RunsByTask } from "./statistics";
import type { View } from "./types";
import { assertView } from "./view";

export type LowAndHigh = [low: number, high: number];

const PERCENTILE_TAIL = (1 - LEVEL) / 2;

/** Whether the bounds are further apart than rounding alone could put them. */
export function hasWidth([low, high]: LowAndHigh): boolean {
  return Number.isFinite(high - low) && high - low > TIE + Math.abs(high) * 1e-13;
}

/** One side's runs under one statistic. Samples over the same tasks share resamples, which pairs them. */
export interface Sample {
  tasks: RunsByTask;
  score: number;
  /** The statistic in each resample of the tasks. */
  resampled(): Float64Array;
}

/** Holds the resamples for one view, so that a board draws them once. */
export class Bootstrap {
  readonly #byTaskCount = new Map<number, { resamples: Resamples; tail: number }>();
  // Only the latest is kept, since every entry could have its own run counts.
  #byRuns: { shape: string; resamples: Resamples } | null = null;
  #differences = new Float64Array(0);

  constructor(readonly view: View) {
    assertView(view);
  }

  /** The order of `tasks` decides which ones a drawn resample picks, so callers sort them by slug. */
  sample(tasks: RunsByTask): Sample {
    const { stat } = this.view;
    let values: Float64Array | undefined;
    return {
      tasks,
      score: aggregate(tasks, stat),
      resampled: () => (values ??= this.#overTasks(tasks.length).resamples.evaluate(overTasks(tasks, stat))),
    };
  }

  taskBounds(sample: Sample): LowAndHigh {
    const { resamples, tail } = this.#overTasks(sample.tasks.length);
    return resamples.bounds(sample.resampled(), tail);
  }

  differenceBounds(a: Sample, b: Sample): LowAndHigh {
    const { resamples, tail } = this.#overTasks(a.tasks.length);
    const [ours, theirs] = [a.resampled(), b.resampled()];
    if (this.#differences.length !== ours.length) this.#differences = new Float64Array(ours.length);
    const differences = this.#differences;
    for (let i = 0; i < differences.length; i++) differences[i] = ours[i]! - theirs[i]!;
    return resamples.bounds(differences, tail);
  }

  runBounds({ tasks }: Sample): LowAndHigh {
    const sizes = tasks.map((runs) => runs.length);
    const shape = sizes.join();
    if (this.#byRuns?.shape !== shape) {
      this.#byRuns = { shape, resamples: drawResamples(sizes, this.view.seed ?? DEFAULT_SEED) };
    }
    const { resamples } = this.#byRuns;
    return resamples.bounds(resamples.evaluate(overRuns(tasks, this.view.stat)), PERCENTILE_TAIL);
  }

  #overTasks(count: number) {
    let plan = this.#byTaskCount.get(count);
    if (!plan) {
      plan = {
        resamples:
          count <= MAX_EXACT_TASKS
            ? enumerateResamples(count)
            : drawResamples([count], this.view.seed ?? DEFAULT_SEED),
        tail: this.view.interval === "percentile" ? PERCENTILE_TAIL : expandedTail(count),
      };
      this.#byTaskCount.set(count, plan);
    }
    return plan;
  }
}
