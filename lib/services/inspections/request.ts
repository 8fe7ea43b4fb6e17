import { and, eq, gt, gte, inArray, isNotNull, notExists } from "drizzle-orm";
import { INSPECTION_UNDER_WAY } from "@/lib/contracts/api/inspections";
import { Refusal } from "@/lib/contracts/errors";
import { isFinal, OPEN_RUN_STATUSES } from "@/lib/contracts/status";
import {
  editionTasks,
  entries,
  inspections,
  inspectors,
  only,
  runs,
  submissions,
  workspaces,
} from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { audit } from "../audit";
import { DAY_SEC, secondsFromNow, transact, type Context, type Transaction } from "../context";
import { openRun, type OpenedRun } from "../runs/access";
import { whyExpired } from "../storage/expired";
import { queueTrials } from "../trials/queue";

type Inspector = typeof inspectors.$inferSelect;

const inspectorOf = ({ db }: Context, benchmarkId: string) =>
  db.select().from(inspectors).where(eq(inspectors.benchmarkId, benchmarkId));

async function leftToday(ctx: Context, { benchmarkId, perDay }: Inspector): Promise<number> {
  const recent = gt(inspections.createdAt, secondsFromNow(ctx, -DAY_SEC));
  return perDay - (await ctx.db.$count(inspections, and(eq(inspections.benchmarkId, benchmarkId), recent)));
}

/** Why a run cannot be inspected now, or null if it can. */
export async function whyNotInspect(ctx: Context, { run, entry, submission }: OpenedRun) {
  const [inspector] = await inspectorOf(ctx, entry.benchmarkId);
  if (!inspector) return "This benchmark has no inspector.";
  if (submission.trial) return "The portal's own runs are not inspected.";
  if (!isFinal(run.status)) return "The run has not ended.";
  if ((await ctx.db.$count(workspaces, eq(workspaces.runId, run.id))) === 0)
    return (await whyExpired(ctx, "workspace", run.id)) ?? "The run ended before its workspace was saved.";
  const open = await ctx.db
    .select({ id: runs.id })
    .from(inspections)
    .innerJoin(runs, eq(runs.id, inspections.trialId))
    .where(and(eq(inspections.runId, run.id), inArray(runs.status, OPEN_RUN_STATUSES)));
  if (open.length > 0) return INSPECTION_UNDER_WAY;
  if ((await leftToday(ctx, inspector)) > 0) return null;
  return `The inspector has reached its limit of ${inspector.perDay} in 24 hours.`;
}

/** The caller holds the inspector's lock, which keeps the day's count right. */
async function queueInspection(ctx: Transaction, inspector: Inspector, runId: string): Promise<string> {
  const { run, submission, entry, edition } = only(
    await ctx.db
      .select({ run: runs, submission: submissions, entry: entries, edition: { id: editionTasks.editionId } })
      .from(runs)
      .innerJoin(editionTasks, eq(editionTasks.taskVersionId, runs.taskVersionId))
      .innerJoin(submissions, eq(submissions.id, runs.submissionId))
      .innerJoin(entries, eq(entries.id, submissions.entryId))
      .where(eq(runs.id, runId))
      .limit(1),
  );
  const { benchmarkId, model, budgetUsd, labId } = inspector;
  const { trackId, agentHash, sandboxed } = entry;
  const agent = { benchmarkId, trackId: trackId!, agentHash: agentHash!, sandboxed };
  const trial = { taskVersionId: run.taskVersionId, seed: run.seed, workspaceOf: runId };
  const trialId = only(await queueTrials(ctx, edition, { ...agent, manifest: submission.manifest }, [trial]));
  const createdAt = ctx.clock.now();
  await ctx.db
    .insert(inspections)
    .values({ trialId, runId, benchmarkId, model, budgetUsd, labId, createdAt });
  return trialId;
}

export async function requestInspection(ctx: Context, actor: Actor, runId: string) {
  const user = requireMaintainer(actor);
  const opened = await openRun(ctx, user, runId);
  const id = await transact(ctx, async (ctx) => {
    const [inspector] = await inspectorOf(ctx, opened.entry.benchmarkId).for("update");
    const why = await whyNotInspect(ctx, opened);
    if (why !== null || !inspector)
      throw new Refusal("conflict", why ?? "The inspector was just set. Ask again.");
    await audit(ctx, user, "inspection.requested", runId, { model: inspector.model });
    return queueInspection(ctx, inspector, runId);
  });
  await dispatch(ctx);
  return { id };
}

const AT_ONCE = 20;

/** For upkeep. Runs past the day's limit wait for the next day, the oldest first. */
export async function inspectNewRuns(ctx: Context): Promise<void> {
  const automatic = await ctx.db.select().from(inspectors).where(isNotNull(inspectors.automaticSince));
  for (const { benchmarkId } of automatic) {
    await transact(ctx, async (ctx) => {
      const [inspector] = await inspectorOf(ctx, benchmarkId).for("update");
      if (!inspector?.automaticSince) return;
      const left = await leftToday(ctx, inspector);
      if (left <= 0) return;
      const due = await ctx.db
        .select({ id: runs.id })
        .from(runs)
        .innerJoin(workspaces, eq(workspaces.runId, runs.id))
        .innerJoin(submissions, eq(submissions.id, runs.submissionId))
        .innerJoin(entries, eq(entries.id, submissions.entryId))
        .where(
          and(
            ...[eq(entries.benchmarkId, benchmarkId), eq(submissions.smoke, false)],
            ...[eq(runs.status, "graded"), gte(runs.finishedAt, inspector.automaticSince)],
            notExists(ctx.db.select().from(inspections).where(eq(inspections.runId, runs.id))),
          ),
        )
        .orderBy(runs.position)
        .limit(Math.min(left, AT_ONCE));
      for (const { id } of due) await queueInspection(ctx, inspector, id);
    });
  }
}
