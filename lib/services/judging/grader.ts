import { eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { asksModels } from "@/lib/contracts/graders";
import { benchmarks, only, tasks, taskVersions } from "@/lib/db";
import type { Context } from "../context";

/** A task's grader, and the lab that pays for it. It refuses a task that no model judges. */
export async function judgingOf({ db }: Context, taskVersionId: string) {
  const { spec, labId } = only(
    await db
      .select({ spec: taskVersions.spec, labId: benchmarks.judgeLabId })
      .from(taskVersions)
      .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
      .innerJoin(benchmarks, eq(benchmarks.id, tasks.benchmarkId))
      .where(eq(taskVersions.id, taskVersionId)),
  );
  if (!asksModels(spec.grader)) throw new Refusal("not-found", "No model judges this attempt's task.");
  return { grader: spec.grader, labId };
}
