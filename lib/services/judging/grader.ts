import { eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { asksModels, modelsOf } from "@/lib/contracts/graders";
import { benchmarks, only, tasks, taskVersions } from "@/lib/db";
import type { Context } from "../context";
import { inspectionBy } from "../inspections/answer";
import type { Run } from "../runs/settle";

/** The models that judge or inspect in a run, their budget, and the lab that pays. It refuses a run that has none. */
export async function judgingOf(ctx: Context, run: Run) {
  const inspection = await inspectionBy(ctx, run.id);
  if (inspection)
    return { named: [inspection.model], budgetUsd: inspection.budgetUsd, labId: inspection.labId };
  const { spec, labId } = only(
    await ctx.db
      .select({ spec: taskVersions.spec, labId: benchmarks.judgeLabId })
      .from(taskVersions)
      .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
      .innerJoin(benchmarks, eq(benchmarks.id, tasks.benchmarkId))
      .where(eq(taskVersions.id, run.taskVersionId)),
  );
  if (!asksModels(spec.grader)) throw new Refusal("not-found", "No model judges this attempt's task.");
  return { named: modelsOf(spec.grader), budgetUsd: spec.grader.budget_usd, labId };
}
