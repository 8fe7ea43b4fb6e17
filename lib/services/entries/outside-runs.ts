import { and, eq, sql, type SQL } from "drizzle-orm";
import { outsideRuns, tasks } from "@/lib/db";
import type { RawResults } from "@/lib/scoring";
import type { Context } from "../context";

const countedResults: SQL<RawResults | null> =
  sql`case when ${outsideRuns.status} = 'graded' then ${outsideRuns.results} end`.mapWith(
    outsideRuns.results,
  );

/** An entry's runs made elsewhere, in the order they arrived, each with the raw values that count for it. */
export function outsideRunsOf({ db }: Context, entryId: string, where?: SQL) {
  return db
    .select({
      position: outsideRuns.id,
      task: tasks.slug,
      run: outsideRuns.key,
      status: outsideRuns.status,
      results: countedResults,
      measures: outsideRuns.measures,
      tests: outsideRuns.tests,
      costUsd: outsideRuns.costUsd,
      hours: outsideRuns.hours,
      createdAt: outsideRuns.createdAt,
    })
    .from(outsideRuns)
    .innerJoin(tasks, eq(tasks.id, outsideRuns.taskId))
    .where(and(eq(outsideRuns.entryId, entryId), where))
    .orderBy(outsideRuns.id);
}
