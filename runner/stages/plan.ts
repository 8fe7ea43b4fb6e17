import type { Stage, StageTurn } from "@/lib/contracts/graders/review";

/** With less than this share of its own time left, a stage would be stopped halfway through changing its files. */
const LEAST_SHARE = 0.05;

const sum = (stages: readonly Stage[]) => stages.reduce((total, { share }) => total + share, 0);

/** The order of a staged run's turns, and when each must end. All times are on the run's clock of used time. */
export class StagePlan {
  constructor(
    readonly stages: readonly Stage[],
    private readonly limitSec: number,
  ) {}

  stageOf({ stage }: StageTurn): Stage {
    return this.stages.find(({ slug }) => slug === stage)!;
  }

  first(atSec: number): StageTurn {
    return begin(this.stages[0]!, 1, "work", atSec);
  }

  /** What follows a turn that has ended. Null after the last. */
  after(turn: StageTurn, atSec: number): StageTurn | null {
    const stage = this.stageOf(turn);
    const ownSec = (this.limitSec * stage.share) / sum(this.stages);
    // A review that could send nothing back would only cost time and money.
    if (turn.round <= stage.revisions && this.endOf(stage) - atSec >= ownSec * LEAST_SHARE) {
      const fellShort = turn.score !== null && turn.score < (stage.self_review?.pass ?? 0);
      if (turn.missing.length > 0 || fellShort) return begin(stage, turn.round + 1, "work", atSec);
      if (turn.step === "work" && stage.self_review) return begin(stage, turn.round, "self-review", atSec);
    }
    const next = this.stages[this.stages.indexOf(stage) + 1];
    return next ? begin(next, 1, "work", atSec) : null;
  }

  /** A review leaves at least half of the stage's remaining time for acting on it. */
  untilSec(turn: StageTurn): number {
    const stage = this.stageOf(turn);
    const endSec = this.endOf(stage);
    if (turn.step === "work") return endSec;
    return turn.fromSec + Math.min(stage.self_review?.timeout_sec ?? 0, (endSec - turn.fromSec) / 2);
  }

  /** The later stages' shares are kept back, whatever this one does. */
  private endOf(stage: Stage): number {
    const later = this.stages.slice(this.stages.indexOf(stage) + 1);
    return this.limitSec * (1 - sum(later) / sum(this.stages));
  }
}

function begin({ slug }: Stage, round: number, step: StageTurn["step"], fromSec: number): StageTurn {
  return {
    stage: slug,
    round,
    step,
    fromSec,
    toSec: null,
    ended: null,
    missing: [],
    score: null,
    feedback: "",
  };
}

/** The turns that an extension goes on from: the agent takes up its last piece of work again. */
export function reopened(turns: readonly StageTurn[]): StageTurn[] {
  const last = turns.findLastIndex(({ step }) => step === "work");
  return [...turns.slice(0, last), { ...turns[last]!, toSec: null, ended: null, missing: [] }];
}
