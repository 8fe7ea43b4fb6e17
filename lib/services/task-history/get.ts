import { and, eq, isNotNull } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import type { TaskHistory, TaskPeriod } from "@/lib/contracts/task-history";
import { corrections, editions, editionTasks, only, tasks, taskVersions } from "@/lib/db";
import { loadBenchmark } from "../benchmarks/load";
import { checkSummariesOf } from "../checks/get";
import type { Context } from "../context";
import { isHeldOut } from "../integrity/held-out";

/** Every edition of a board, oldest first, with the version of this task that it pinned. */
function pinsOf({ db }: Context, benchmarkId: string, slug: string) {
  const pins = db
    .select({ editionId: editionTasks.editionId, versionId: taskVersions.id, hash: taskVersions.hash })
    .from(editionTasks)
    .innerJoin(taskVersions, eq(taskVersions.id, editionTasks.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(and(eq(tasks.benchmarkId, benchmarkId), eq(tasks.slug, slug)))
    .as("pins");
  return db
    .select({
      ...{ number: editions.number, createdAt: editions.createdAt },
      ...{ versionId: pins.versionId, hash: pins.hash, changes: corrections.changes, note: corrections.note },
    })
    .from(editions)
    .leftJoin(pins, eq(pins.editionId, editions.id))
    .leftJoin(corrections, eq(corrections.editionId, editions.id))
    .where(and(eq(editions.benchmarkId, benchmarkId), isNotNull(editions.number)))
    .orderBy(editions.number);
}

/** A version that only a draft or a trial has used is no part of it. */
export async function getTaskHistory(ctx: Context, slug: string, task: string): Promise<TaskHistory> {
  const { id, name } = await loadBenchmark(ctx, slug);
  const pins = await pinsOf(ctx, id, task);
  const lastId = pins.findLast(({ versionId }) => versionId !== null)?.versionId;
  if (!lastId) throw new Refusal("not-found", `${name} has no task "${task}".`);
  const { hash, runnable, spec } = only(
    await ctx.db.select().from(taskVersions).where(eq(taskVersions.id, lastId)),
  );
  const checks = await checkSummariesOf(ctx, id, task);

  const starts = pins.filter((pin, index) => pin.hash !== (pins[index - 1]?.hash ?? null));
  const periods = starts.map((pin, index): TaskPeriod => {
    const next = starts[index + 1];
    return {
      version: pin.hash,
      firstEdition: pin.number!,
      lastEdition: next ? next.number! - 1 : null,
      since: pin.createdAt.toISOString(),
      change: pin.changes?.find((change) => change.task === task)?.kind ?? null,
      note: pin.note,
      check: checks.find(({ version }) => version === pin.hash) ?? null,
    };
  });
  const { title, summary, paper, license, subtasks } = spec;
  return {
    benchmark: { slug, name },
    task,
    retired: pins.at(-1)?.hash === null,
    heldOut: await isHeldOut(ctx, id, task),
    last: { version: hash, runnable, title, summary, paper, license, subtasks },
    periods: periods.reverse(),
  };
}
