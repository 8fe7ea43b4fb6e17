import { and, count, eq } from "drizzle-orm";
import { outsideRuns, tasks } from "@/lib/db";
import type { Context } from "../context";
import type { Proposal } from "./stored";

/** Imported and published runs belong to a task and not to a version, so they keep their raw values unless it goes. */
export async function countOutsideRuns(
  { db }: Context,
  { correction: { changes, rules }, benchmark, target }: Proposal,
) {
  const found = await db
    .select({ slug: tasks.slug, runs: count() })
    .from(outsideRuns)
    .innerJoin(tasks, and(eq(tasks.id, outsideRuns.taskId), eq(tasks.benchmarkId, benchmark.id)))
    .groupBy(tasks.slug);
  const on = (slugs: string[]) =>
    found.filter(({ slug }) => slugs.includes(slug)).reduce((sum, { runs }) => sum + runs, 0);
  const rescored = rules
    ? target.tasks.map(({ slug }) => slug)
    : changes.filter(({ to }) => to !== null).map(({ task }) => task);
  return {
    rescored: on(rescored),
    dropped: on(changes.filter(({ to }) => to === null).map(({ task }) => task)),
  };
}
