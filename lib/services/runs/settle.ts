import { and, eq, inArray } from "drizzle-orm";
import { OPEN_RUN_STATUSES, type FINAL_RUN_STATUSES } from "@/lib/contracts/status";
import { runs, submissions } from "@/lib/db";
import type { Transaction } from "../context";
import { notifyFinished } from "../notices/notify";

export type Run = typeof runs.$inferSelect;

/** Everything that changes a run, its attempts or its log holds this lock. It is taken before the submission's. */
export async function lockRun({ db }: Transaction, id: string): Promise<Run | undefined> {
  return (await db.select().from(runs).where(eq(runs.id, id)).for("no key update"))[0];
}

export async function changeRun({ db }: Transaction, { id }: Run, change: Partial<Run>): Promise<void> {
  await db.update(runs).set(change).where(eq(runs.id, id));
}

export async function finishRun(
  ctx: Transaction,
  run: Run,
  status: (typeof FINAL_RUN_STATUSES)[number],
  detail: string | null,
): Promise<void> {
  await ctx.db
    .update(runs)
    .set({ status, detail, dueAt: null, finishedAt: ctx.clock.now() })
    .where(eq(runs.id, run.id));
  await settleSubmission(ctx, run.submissionId);
}

/** Without the lock, two last runs that finish at once would each see the other as still open. */
export async function settleSubmission(ctx: Transaction, id: string): Promise<void> {
  const { db, clock } = ctx;
  const [before] = await db
    .select({ finishedAt: submissions.finishedAt })
    .from(submissions)
    .where(eq(submissions.id, id))
    .for("no key update");
  const open = await db.$count(runs, and(eq(runs.submissionId, id), inArray(runs.status, OPEN_RUN_STATUSES)));
  await db
    .update(submissions)
    .set({ finishedAt: open === 0 ? clock.now() : null })
    .where(eq(submissions.id, id));
  if (open === 0 && !before?.finishedAt) await notifyFinished(ctx, id);
}
