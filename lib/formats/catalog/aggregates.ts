import { z } from "zod";
import { orNull, statSchema } from "@/lib/contracts/benchmark";
import type { Reported } from "@/lib/contracts/published";
import { own } from "@/lib/scoring";
import { distinctList, Known } from "./known";
import type { DescribedTask } from "./tasks";

const share = z.number().min(0).max(1);
const taskScore = z
  .union([z.number(), z.literal("none")], 'must be a number, or "none" for no valid result')
  .transform((score) => (score === "none" ? null : score));

/** The `aggregates` of an entry whose runs are not published. */
export function aggregatesSchema(described: readonly DescribedTask[]) {
  const tasks = new Known(
    "task",
    described.map(({ slug }) => slug),
  );
  const categories = new Known(
    "category",
    described.flatMap(({ spec }) => spec.category ?? []),
  );
  const raw = tasks
    .table(z.record(z.string(), z.record(z.string(), z.number())))
    .superRefine((byTask, context) => {
      for (const { slug, spec } of described) {
        const metrics = new Known(
          "metric",
          spec.subtasks.flatMap((subtask) =>
            subtask.metrics.map((metric) => `${subtask.slug}.${metric.slug}`),
          ),
        );
        for (const [subtask, values] of Object.entries(own(byTask, slug) ?? {})) {
          for (const metric of Object.keys(values)) {
            const message = metrics.problem(`${subtask}.${metric}`);
            if (message) context.addIssue({ code: "custom", message, path: [slug] });
          }
        }
      }
    });
  const stat = z
    .strictObject({
      stat: statSchema,
      tasks: orNull(tasks.table(taskScore)),
      categories: orNull(categories.table(z.number())),
      total: orNull(z.number()),
      raw: orNull(raw),
    })
    .refine(
      ({ tasks, categories, total }) => (tasks ?? categories ?? total) !== null,
      "needs tasks, categories or a total",
    )
    .refine(
      ({ stat, tasks, total }) => total !== null || stat === "mean" || (tasks !== null && stat !== "iqm"),
      "needs a total, as this statistic cannot be computed from what it has",
    );

  return z
    .strictObject({
      runs_per_task: orNull(z.int().positive()),
      pass_rate_precision: orNull(share),
      completion: orNull(tasks.table(share)),
      improvement_rate: orNull(share),
      cost_usd: orNull(z.number().nonnegative()),
      hours: orNull(z.number().positive()),
      stats: distinctList(stat, "stat").default([]),
    })
    .transform(({ stats, completion, hours, ...written }): Reported => ({
      ...{ stats, completion, hours },
      ...(stats.some(({ stat, tasks }) => !tasks || stat === "iqm") && { covers: [...tasks.names] }),
      runsPerTask: written.runs_per_task,
      passRatePrecision: written.pass_rate_precision,
      improvementRate: written.improvement_rate,
      costUsd: written.cost_usd,
    }));
}
