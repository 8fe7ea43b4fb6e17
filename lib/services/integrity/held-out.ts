import { and, desc, eq, isNotNull, sql, type SQL } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { editions, editionTasks, holdouts, tasks, taskVersions } from "@/lib/db";
import { quote } from "@/lib/formats/wording";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { loadBenchmark } from "../benchmarks/load";
import { transact, type Context } from "../context";

/** Each task by the version that was last published, so that a retired task stays as it was left. */
async function publishedTasks({ db }: Context, benchmarkId: string, which?: SQL) {
  const found = await db
    .selectDistinctOn([tasks.slug], {
      taskId: tasks.id,
      task: tasks.slug,
      versionId: taskVersions.id,
      title: sql<string>`${taskVersions.spec} ->> 'title'`,
      byFiles: sql<boolean>`coalesce((${taskVersions.spec} ->> 'heldOut')::boolean, false)`,
      word: holdouts,
    })
    .from(tasks)
    .innerJoin(taskVersions, eq(taskVersions.taskId, tasks.id))
    .innerJoin(editionTasks, eq(editionTasks.taskVersionId, taskVersions.id))
    .innerJoin(editions, and(eq(editions.id, editionTasks.editionId), isNotNull(editions.number)))
    .leftJoin(holdouts, eq(holdouts.taskId, tasks.id))
    .where(and(eq(tasks.benchmarkId, benchmarkId), which))
    .orderBy(tasks.slug, desc(editions.number));
  return found.map(({ word, byFiles, ...task }) => ({
    ...task,
    heldOut: word?.heldOut === true || (byFiles && word?.taskVersionId !== task.versionId),
  }));
}

/** It covers every version of the task, as an earlier one would give a later one away. */
export async function isHeldOut(ctx: Context, benchmarkId: string, slug: string): Promise<boolean> {
  const [found] = await publishedTasks(ctx, benchmarkId, eq(tasks.slug, slug));
  return found?.heldOut ?? false;
}

export async function requireDisclosed(ctx: Context, benchmarkId: string, slug: string, what: string) {
  if (await isHeldOut(ctx, benchmarkId, slug))
    throw new Refusal("not-found", `This task is held out, so only the entry's lab can read ${what}.`);
}

export async function listHoldouts(ctx: Context, slug: string) {
  const found = await publishedTasks(ctx, (await loadBenchmark(ctx, slug)).id);
  return { tasks: found.map(({ task, title, heldOut }) => ({ task, title, heldOut })) };
}

export async function setHoldout(
  ctx: Context,
  actor: Actor,
  { slug, task }: { slug: string; task: string },
  { heldOut }: { heldOut: boolean },
) {
  const by = requireMaintainer(actor);
  return transact(ctx, async (ctx) => {
    const { id, name } = await loadBenchmark(ctx, slug);
    const [found] = await publishedTasks(ctx, id, eq(tasks.slug, task));
    if (!found) throw new Refusal("not-found", `${name} has no published task ${quote(task)}.`);
    const word = { heldOut, taskVersionId: found.versionId };
    await ctx.db
      .insert(holdouts)
      .values({ taskId: found.taskId, ...word })
      .onConflictDoUpdate({ target: holdouts.taskId, set: word });
    await audit(ctx, by, heldOut ? "task.withheld" : "task.disclosed", found.taskId, {
      benchmark: slug,
      task,
    });
    return DONE;
  });
}
