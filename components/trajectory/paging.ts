import type { StepPage, StepQuery, TrajectoryPageQuery } from "@/lib/contracts/api/trajectories";

interface Neighbours {
  earlier: TrajectoryPageQuery | null;
  later: TrajectoryPageQuery | null;
}

/** A page knows what lies ahead of it. Behind it is wherever it was reached from. */
export function neighboursOf(
  { after = 0, before }: StepQuery,
  { next }: StepPage,
  steps: number,
): Neighbours {
  if (before === undefined)
    return {
      earlier: after > 0 ? { before: after + 1 } : null,
      later: next === null ? null : { after: next },
    };
  return {
    earlier: next === null ? null : { before: next },
    later: before <= steps ? { after: before - 1 } : null,
  };
}
