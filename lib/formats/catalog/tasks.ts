import { z } from "zod";
import { describedSpec, orNull } from "@/lib/contracts/benchmark";
import { slugSchema } from "@/lib/contracts/common";
import {
  MAX_METRICS,
  MAX_SUBTASKS,
  metricSchema,
  subtaskSchema,
  taskSpecSchema,
  type TaskSpec,
} from "@/lib/contracts/task";
import { parseFields } from "../fields";
import { citationFields, cite, type Vocabulary } from "./about";
import { distinctList, withDefaults } from "./known";

export interface DescribedTask {
  slug: string;
  spec: TaskSpec;
}

const [task, metric] = [taskSpecSchema.shape, metricSchema.shape];

const writtenMetric = z
  .strictObject({
    slug: slugSchema,
    title: metric.title,
    direction: metric.direction.default("higher"),
    baseline: orNull(metric.baseline),
    reference: orNull(metric.reference),
    scored: z.boolean().default(false),
  })
  .transform((written) => ({ ...written, key: written.slug, cap: null, meanOf: null }));

// Only what makes the score is marked as scored, so that also says which sub-tasks are primary.
const writtenSubtask = z
  .strictObject({
    slug: slugSchema,
    title: subtaskSchema.shape.title,
    metrics: distinctList(writtenMetric, "slug").min(1).max(MAX_METRICS),
  })
  .transform((written) => ({ ...written, primary: written.metrics.some(({ scored }) => scored) }));

/** Reads tasks.toml, which describes tasks whose files the catalog does not hold. */
export function readDescribedTasks(
  file: unknown,
  fileName: string,
  { sources }: Vocabulary,
): DescribedTask[] {
  const method = z.strictObject({ label: task.baseline.unwrap().shape.label, ...citationFields(sources) });
  const writtenTask = z.strictObject({
    slug: slugSchema,
    title: task.title,
    summary: orNull(task.summary),
    category: orNull(task.category),
    baseline: orNull(method),
    reference: orNull(method.extend({ kind: task.reference.unwrap().shape.kind })),
    subtasks: distinctList(writtenSubtask, "slug")
      .max(MAX_SUBTASKS)
      .refine((subtasks) => subtasks.some(({ primary }) => primary), "needs a metric with scored = true"),
  });
  const schema = z.strictObject({ tasks: distinctList(writtenTask, "slug").min(1) });

  const credit = ({ label, source, source_part }: z.output<typeof method>) => {
    const cited = cite(sources, source, source_part);
    return { label, source: [cited.label, cited.note].filter(Boolean).join(". "), url: cited.url };
  };
  return parseFields(schema, withDefaults(file, "tasks"), fileName).tasks.map(
    ({ slug, baseline, reference, ...described }) => ({
      slug,
      spec: describedSpec({
        ...described,
        baseline: baseline && credit(baseline),
        reference: reference && { ...credit(reference), kind: reference.kind },
      }),
    }),
  );
}
