import { and, eq, type SQL } from "drizzle-orm";
import { outsideRuns, tasks } from "@/lib/db";
import type { Context } from "../context";

/** An entry's runs made elsewhere, in the order they arrived, each with the raw values that count for it. */
export async function outsideRunsOf({ db }: Context, entryId: string, where?: SQL) {
  const found = await db
    .select({
      task: tasks.slug,
      run: outsideRuns.key,
      status: outsideRuns.status,
      results: outsideRuns.results,
      measures: outsideRuns.measures,
      costUsd: outsideRuns.costUsd,
      hours: outsideRuns.hours,
    })
    .from(outsideRuns)
    .innerJoin(tasks, eq(tasks.id, outsideRuns.taskId))
    .where(and(eq(outsideRuns.entryId, entryId), where))
    .orderBy(outsideRuns.id);
  return found.map((run) => ({ ...run, results: run.status === "graded" ? run.results : null }));
}
