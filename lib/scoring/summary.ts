import { Bootstrap } from "./bootstrap";
import { compareSamples } from "./compare";
import { intervalOf } from "./interval";
import { inTaskOrder } from "./order";
import { runsNeeded } from "./statistics";
import type { Comparison, Interval, TaskRuns, View } from "./types";

/** Statistics of scores that are already on a board's scale. One serves many calls, and draws its resamples once. */
export class Summariser {
  readonly #bootstrap: Bootstrap;

  constructor(readonly view: View) {
    this.#bootstrap = new Bootstrap(view);
  }

  /** A figure that stands for a whole task, as runs that all scored it. */
  constant(task: string, score: number): TaskRuns {
    return { task, runScores: new Array<number>(runsNeeded(this.view.stat)).fill(score) };
  }

  hasEnoughRuns = ({ runScores }: TaskRuns) => runScores.length >= runsNeeded(this.view.stat);

  /** Null unless every task has enough runs. `binaryScale` says that scores of 0 and 1 mean failed and passed. */
  summarise(tasks: readonly TaskRuns[], binaryScale = false): (Interval & { score: number }) | null {
    if (tasks.length === 0 || !tasks.every(this.hasEnoughRuns)) return null;
    const sample = this.#bootstrap.sample(inTaskOrder(tasks).map((task) => task.runScores));
    return { score: sample.score, ...intervalOf(sample, this.#bootstrap, binaryScale) };
  }

  /**
   * How `a` stands against `b` on the tasks where both have enough runs; null if there are none.
   * Tasks are the unit even in the `runs` view, which uses expanded tails.
   */
  compare(a: readonly TaskRuns[], b: readonly TaskRuns[]): Comparison | null {
    const theirs = new Map(b.filter(this.hasEnoughRuns).map(({ task, runScores }) => [task, runScores]));
    const shared = inTaskOrder(a).filter((ours) => this.hasEnoughRuns(ours) && theirs.has(ours.task));
    if (shared.length === 0) return null;
    return compareSamples(
      this.#bootstrap.sample(shared.map(({ runScores }) => runScores)),
      this.#bootstrap.sample(shared.map(({ task }) => theirs.get(task)!)),
      this.#bootstrap,
    );
  }
}
