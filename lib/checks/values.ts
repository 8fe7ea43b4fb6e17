import { asksModels } from "@/lib/contracts/graders";
import type { Metric, TaskSpec } from "@/lib/contracts/task";
import { mean, own, type RawResults, TIE } from "@/lib/scoring";

const DEFAULT_TOLERANCE = 0.01;
/** Models do not judge the same work quite the same twice. */
const JUDGES_TOLERANCE = 0.1;

export type NamedMetric = Metric & { subtask: string; name: string };

export const metricsOf = ({ subtasks }: TaskSpec): NamedMetric[] =>
  subtasks.flatMap(({ slug: subtask, metrics }) =>
    metrics.map((metric) => ({ ...metric, subtask, name: `${subtask}.${metric.slug}` })),
  );

export function valueOf({ subtask, slug, meanOf }: NamedMetric, results: RawResults | null): number | null {
  const parts = (meanOf ?? [slug]).map((part) => own(own(results, subtask), part) ?? null);
  return parts.every((part) => part !== null) ? mean(parts) : null;
}

/** By how much `value` is better than `other`. */
export const leadOf = ({ direction }: NamedMetric, value: number, other: number) =>
  direction === "higher" ? value - other : other - value;

/** How far from a stated value a measured one may lie. */
export const toleranceOf = (spec: TaskSpec, metric: NamedMetric, stated: number) =>
  metric.tolerance ?? (spec.tolerance ?? DEFAULT_TOLERANCE) * Math.abs(stated);

/** How far apart two gradings of the same work may lie. */
export const gradingToleranceOf = (spec: TaskSpec, first: number, second: number) =>
  (spec.gradingTolerance ?? (asksModels(spec.grader) ? JUDGES_TOLERANCE : 0)) *
  Math.max(Math.abs(first), Math.abs(second));

/** Leaves room for the rounding of decimals, so that 0.99 is within 1% of 1. */
export const exceeds = (amount: number, allowed: number) => amount > allowed + TIE;

/** What the solution should get. As in Harbor, that is 1 for a plain reward which states nothing else. */
export function targetOf(spec: TaskSpec, metric: NamedMetric): number | null {
  const isPlain = metricsOf(spec).length === 1 && metric.key === "reward" && metric.direction === "higher";
  return metric.reference ?? (isPlain && !spec.grader ? 1 : null);
}

export const shown = (value: number | null) =>
  value === null ? "no result" : String(Number(value.toPrecision(10)));
