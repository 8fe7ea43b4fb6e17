import { and, desc, eq } from "drizzle-orm";
import type { CheckSummary, TaskCheck } from "@/lib/contracts/api/checks";
import { taskChecks, tasks, taskVersions } from "@/lib/db";
import { type Actor, notFound, requireMaintainer } from "../actor";
import type { Context } from "../context";
import { observe, selectChecks, type StoredCheck } from "./observe";

async function describeCheck(ctx: Context, check: StoredCheck): Promise<TaskCheck> {
  const { row, benchmark, task, version } = check;
  return {
    ...{ id: row.id, benchmark, task, version, state: row.state },
    startedAt: row.startedAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
    items: row.items ?? (await observe(ctx, check)).items,
  };
}

export async function getCheck(ctx: Context, actor: Actor, id: string): Promise<TaskCheck> {
  requireMaintainer(actor);
  const [check] = await selectChecks(ctx, eq(taskChecks.id, id));
  if (!check) throw notFound("check");
  return describeCheck(ctx, check);
}

/** A version's newest check. Its details can quote answers, so the caller shows it to maintainers only. */
export async function checkOf(
  ctx: Context,
  benchmarkId: string,
  slug: string,
  hash: string,
): Promise<TaskCheck | null> {
  const ofVersion = and(
    eq(tasks.benchmarkId, benchmarkId),
    eq(tasks.slug, slug),
    eq(taskVersions.hash, hash),
  );
  const [check] = await selectChecks(ctx, ofVersion).limit(1);
  return check ? describeCheck(ctx, check) : null;
}

/** The newest check of each version, with nothing that gives a task away. One that is running has no items yet. */
export async function checkSummariesOf(
  { db }: Context,
  benchmarkId: string,
  slug?: string,
): Promise<(CheckSummary & { task: string })[]> {
  const found = await db
    .selectDistinctOn([taskChecks.taskVersionId], {
      row: taskChecks,
      task: tasks.slug,
      version: taskVersions.hash,
    })
    .from(taskChecks)
    .innerJoin(taskVersions, eq(taskVersions.id, taskChecks.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(and(eq(tasks.benchmarkId, benchmarkId), slug === undefined ? undefined : eq(tasks.slug, slug)))
    .orderBy(taskChecks.taskVersionId, desc(taskChecks.position));
  return found.map(({ row: { state, finishedAt, items }, task, version }) => ({
    ...{ task, version, state },
    finishedAt: finishedAt?.toISOString() ?? null,
    items: (items ?? []).map(({ name, title, outcome }) => ({ name, title, outcome })),
  }));
}
