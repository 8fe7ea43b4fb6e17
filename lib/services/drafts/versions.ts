import { and, desc, eq, isNotNull } from "drizzle-orm";
import { editions, editionTasks, tasks, taskVersions } from "@/lib/db";
import type { Benchmark } from "../benchmarks/load";
import type { Context } from "../context";

export const pinnedHash = ({ edition }: Benchmark, slug: string) =>
  edition.tasks.find((task) => task.slug === slug)?.hash ?? null;

/** The version that the board pins or, for a retired task, pinned last. */
export async function lastPublished({ db }: Context, benchmarkId: string, slug: string) {
  const [version] = await db
    .select({ hash: taskVersions.hash, runnable: taskVersions.runnable })
    .from(tasks)
    .innerJoin(taskVersions, eq(taskVersions.taskId, tasks.id))
    .innerJoin(editionTasks, eq(editionTasks.taskVersionId, taskVersions.id))
    .innerJoin(editions, eq(editions.id, editionTasks.editionId))
    .where(and(eq(tasks.benchmarkId, benchmarkId), eq(tasks.slug, slug), isNotNull(editions.number)))
    .orderBy(desc(editions.number))
    .limit(1);
  return version;
}
