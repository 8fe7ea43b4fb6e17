import { readTypedNumber } from "@/lib/client/read-typed";
import { slugOf } from "@/lib/contracts/slug";
import type { Metric, Subtask } from "@/lib/contracts/task";

export const typed = (value: string | number | null | undefined) => String(value ?? "");

const metricFields = (metric: Partial<Metric>) => ({
  slug: typed(metric.slug),
  title: typed(metric.title),
  key: typed(metric.key),
  direction: metric.direction ?? "higher",
  baseline: typed(metric.baseline),
  reference: typed(metric.reference),
  scored: metric.scored ?? true,
  cap: typed(metric.cap),
  meanOf: metric.meanOf?.join(", ") ?? "",
  tolerance: typed(metric.tolerance),
  min: typed(metric.plausible?.min),
  max: typed(metric.plausible?.max),
});
export type MetricFields = ReturnType<typeof metricFields>;

export const subtaskFields = ({ slug, title, primary, metrics }: Subtask) => ({
  ...{ slug, title, primary },
  metrics: metrics.map(metricFields),
});
export type SubtaskFields = ReturnType<typeof subtaskFields>;

export const NEW_METRIC = metricFields({});
export const NEW_SUBTASK: SubtaskFields = { slug: "", title: "", primary: false, metrics: [NEW_METRIC] };

type Named = Pick<Subtask, "slug" | "title">;

/** Either of the two gives the other. */
export const namesOf = ({ slug, title }: Named): Named => ({
  slug: slug.trim() || slugOf(title),
  title: title.trim() || slug.trim(),
});

export const subtaskName = (subtask: Named, index: number) =>
  namesOf(subtask).title || `Sub-task ${index + 1}`;
export const metricName = (metric: Named, index: number) => namesOf(metric).title || `Metric ${index + 1}`;

export const defaultKey = (subtask: Named, metric: Named) =>
  `${namesOf(subtask).slug}.${namesOf(metric).slug}`;

function readMetric(fields: MetricFields, subtask: Named, name: string): Metric {
  const number = (key: "baseline" | "reference" | "cap" | "tolerance" | "min" | "max") =>
    readTypedNumber(fields[key], `${name}, ${key}`);
  const [tolerance, min, max] = [number("tolerance"), number("min"), number("max")];
  const meanOf = fields.meanOf.split(/[\s,]+/).filter(Boolean);
  return {
    ...namesOf(fields),
    key: fields.key.trim() || defaultKey(subtask, fields),
    direction: fields.direction,
    baseline: number("baseline") ?? null,
    reference: number("reference") ?? null,
    scored: fields.scored,
    cap: number("cap") ?? null,
    meanOf: meanOf.length > 0 ? meanOf : null,
    ...(tolerance !== undefined && { tolerance }),
    ...((min ?? max) !== undefined && { plausible: { min, max } }),
  };
}

export const readSubtasks = (subtasks: SubtaskFields[]): Subtask[] =>
  subtasks.map((subtask, at) => ({
    ...namesOf(subtask),
    primary: subtask.primary,
    metrics: subtask.metrics.map((metric, index) =>
      readMetric(metric, subtask, `${subtaskName(subtask, at)}, ${metricName(metric, index)}`),
    ),
  }));
