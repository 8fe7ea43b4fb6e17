import type { TaskSpec } from "@/lib/contracts/task";
import {
  failed,
  notApplicable,
  type Observations,
  type Judgement,
  passed,
  RUNNING,
  unsettled,
} from "./outcome";
import { exceeds, gradingToleranceOf, metricsOf, shown, valueOf } from "./values";

const WORK = {
  reference: "the solution's work",
  baseline: "the baseline's work",
  empty: "the starting files",
};

/** The probe whose work is graded again: the best that has a result, or whose end is still open or in doubt. */
export const repeatedProbe = (seen: Observations) =>
  (["reference", "baseline", "empty"] as const).find(
    (probe) => seen[probe] && seen[probe].status !== "failed",
  );

/** The probe whose second grading is to be queued now, if any. */
export function dueRepeat(seen: Observations) {
  const probe = repeatedProbe(seen);
  return probe && !seen.repeat && seen[probe]?.status === "graded" ? probe : undefined;
}

/** Tests that inspect the agent's container cannot grade its saved workspace alone, so that agent runs again. */
export const repeatsAgent = (spec: TaskSpec) => spec.inspects === "container";

export function judgeRepeat(spec: TaskSpec, seen: Observations): Judgement {
  const probe = repeatedProbe(seen);
  const first = probe && seen[probe];
  if (!first)
    return notApplicable("No run of this check left a result, so there was nothing to grade twice.");
  const second = seen.repeat;
  if (!second) return unsettled(first) ?? RUNNING;
  const early = unsettled(second);
  if (early) return early;

  const apart = metricsOf(spec).flatMap((metric) => {
    const [a, b] = [valueOf(metric, first.results), valueOf(metric, second.results)];
    const agree =
      a === null || b === null ? a === b : !exceeds(Math.abs(a - b), gradingToleranceOf(spec, a, b));
    return agree ? [] : `${metric.name}: ${shown(a)}, then ${shown(b)}`;
  });
  return apart.length === 0
    ? passed(`Two gradings of ${WORK[probe]} agree.`)
    : failed(
        `Two gradings of ${WORK[probe]} differ. Seed the grader, or set grading_tolerance if it measures something that varies.`,
        apart,
      );
}
