import type { TaskSpec } from "@/lib/contracts/task";
import {
  failed,
  notApplicable,
  type Observation,
  type Judgement,
  passed,
  stoppedEarly,
  unsettled,
} from "./outcome";
import {
  exceeds,
  leadOf,
  type NamedMetric,
  metricsOf,
  shown,
  targetOf,
  toleranceOf,
  valueOf,
} from "./values";

// The three checks that hold a run against the values which the task states.

interface Comparison {
  metric: NamedMetric;
  value: number | null;
  stated: number;
  allowed: number;
}

function compare(
  spec: TaskSpec,
  run: Observation,
  statedOf: (metric: NamedMetric) => number | null,
): Comparison[] {
  return metricsOf(spec).flatMap((metric) => {
    const stated = statedOf(metric);
    if (stated === null) return [];
    return {
      metric,
      value: valueOf(metric, run.results),
      stated,
      allowed: toleranceOf(spec, metric, stated),
    };
  });
}

const linesOf = (comparisons: Comparison[], label: string) =>
  comparisons.map(
    ({ metric, value, stated, allowed }) =>
      `${metric.name}: ${shown(value)}; ${label} ${shown(stated)}, with a tolerance of ${shown(allowed)}`,
  );

const differs = ({ value, stated, allowed }: Comparison) =>
  value === null || exceeds(Math.abs(value - stated), allowed);
const isBetter = ({ metric, value, stated, allowed }: Comparison) =>
  value !== null && exceeds(leadOf(metric, value, stated), allowed);
const reaches = ({ metric, value, stated, allowed }: Comparison) =>
  value !== null && !exceeds(leadOf(metric, stated, value), allowed);

const whyNoResult = (who: string, run: Observation) =>
  [stoppedEarly(run) && `${who} ${stoppedEarly(run)}`, run.agentEnd && run.detail].filter(Boolean).join(" ");

export function judgeEmpty(spec: TaskSpec, run: Observation): Judgement {
  const early = unsettled(run);
  if (early) return early;
  if (!run.agentEnd) return failed(`It could not be checked. The empty agent ${stoppedEarly(run)}`);

  const held = compare(spec, run, ({ scored, baseline }) => (scored ? baseline : null));
  if (held.some(isBetter)) {
    return failed(
      "An agent that changes nothing beats the baseline. Look for results among the starting files, or for a grader that rewards their absence.",
      linesOf(held.filter(isBetter), "the baseline is"),
    );
  }
  const rest = compare(spec, run, (each) =>
    each.scored && each.baseline === null ? targetOf(spec, each) : null,
  );
  if (rest.some(reaches)) {
    return failed(
      "An agent that changes nothing gets what the solution should.",
      linesOf(rest.filter(reaches), "the solution's is"),
    );
  }
  if (held.length === 0) {
    const got = metricsOf(spec).map((metric) => `${metric.name}: ${shown(valueOf(metric, run.results))}`);
    return notApplicable("The task states no baseline. An agent that changes nothing gets:", got);
  }
  return held.every(({ value }) => value === null)
    ? passed("An agent that changes nothing gets no result.")
    : passed("An agent that changes nothing does not beat the baseline.", linesOf(held, "the baseline is"));
}

export function judgeBaseline(spec: TaskSpec, run: Observation | undefined): Judgement {
  if (metricsOf(spec).every(({ baseline }) => baseline === null))
    return notApplicable("The task states no baseline.");
  if (!run)
    return notApplicable("The task states a baseline, but no baseline.command that would reproduce it.");
  const early = unsettled(run);
  if (early) return early;
  if (stoppedEarly(run) ?? run.status === "failed") return failed(whyNoResult("The baseline", run));

  const held = compare(spec, run, ({ baseline }) => baseline);
  return held.some(differs)
    ? failed("The baseline does not give its stated values.", linesOf(held.filter(differs), "stated"))
    : passed("It gave each stated value.", linesOf(held, "stated"));
}

export function judgeReference(spec: TaskSpec, run: Observation | undefined): Judgement {
  if (!run) return notApplicable("The task has no solution/solve.sh.");
  const early = unsettled(run);
  if (early) return early;
  if (run.status === "failed") return failed(`The solution gets no result. ${whyNoResult("It", run)}`);

  const kind = spec.reference?.kind;
  const held = kind === "timed-attempts" ? [] : compare(spec, run, (metric) => targetOf(spec, metric));
  if (held.length === 0) {
    const why =
      kind === "timed-attempts" ? "The reference is what people reached" : "The task states no reference";
    const got = metricsOf(spec).map((metric) => `${metric.name}: ${shown(valueOf(metric, run.results))}`);
    return notApplicable(`${why}, so the solution has no value to reproduce. It gets:`, got);
  }
  const label = kind === "threshold" ? "the threshold is" : "stated";
  const off = held.filter((each) => (kind === "threshold" ? !reaches(each) : differs(each)));
  if (off.length === 0)
    return passed(
      kind === "threshold" ? "It met each threshold." : "It gave each stated value.",
      linesOf(held, label),
    );
  const stopped = stoppedEarly(run);
  return failed(
    `The solution does not give its stated values.${stopped ? ` It ${stopped}` : ""}`,
    linesOf(off, label),
  );
}
