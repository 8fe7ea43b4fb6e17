import { effectiveLimits, type Limits, type TaskNeeds } from "@/lib/contracts/limits";

/** The time that a run reserves: its limit, less the limit that it had on the track which this one extends. */
export function reservedSec(track: Limits, base: Limits | null, task: TaskNeeds): number {
  return Math.max(effectiveLimits(track, task).timeSec - (base ? effectiveLimits(base, task).timeSec : 0), 0);
}
