import { and, eq, lte } from "drizzle-orm";
import { effectiveLimits } from "@/lib/contracts/limits";
import { stepsOf } from "@/lib/contracts/scheduler";
import {
  attempts,
  entries,
  inspections,
  only,
  runs,
  submissions,
  tasks,
  taskVersions,
  tracks,
  turns,
  workspaces,
} from "@/lib/db";
import { lockName } from "@/lib/db/lock";
import { secondsFromNow, transact, type Context, type Transaction } from "../context";
import { enqueueMessage } from "../messages/enqueue";
import { logFailure } from "../outages";
import { planOffers, type Host } from "../queue/plan";
import { readHosts, readWaiting } from "../queue/state";
import { resumeOf } from "./resume";

/**
 * Offers waiting runs to the runners that can take them. It never throws: whatever called it has already
 * committed, and upkeep calls it again.
 */
export async function dispatch(ctx: Context): Promise<void> {
  try {
    // Without the order, PostgreSQL may look through all the old runs for the first that is due.
    const due = await ctx.db
      .select({ id: runs.id })
      .from(runs)
      .where(isDue(ctx))
      .orderBy(runs.position)
      .limit(1);
    // Each of many callers would otherwise hold a connection, only to wait for the lock.
    if (due.length > 0) await ctx.flow.dispatches(() => transact(ctx, handOut));
  } catch (err) {
    logFailure(ctx, err, "Runs could not be handed out");
  }
}

const isDue = ({ clock }: Context) => lte(runs.dueAt, clock.now());

async function handOut(ctx: Transaction): Promise<void> {
  // One at a time, over all portals, so that no slot, GPU or turn is given twice.
  await lockName(ctx.db, "dispatch");
  const hosts = await readHosts(ctx);
  if (!hosts.some(({ takesWork, freeSlots }) => takesWork && freeSlots > 0)) return;

  const { offers, clearsQueue } = planOffers({ ...(await readWaiting(ctx)), hosts });
  for (const { run, runnerId, gpus, turn } of offers) {
    const host = hosts.find(({ id }) => id === runnerId)!;
    if (!(await offer(ctx, run.id, host, gpus)) || !turn || clearsQueue) continue;
    await ctx.db
      .insert(turns)
      .values({ labId: run.labId, ...turn })
      .onConflictDoUpdate({ target: turns.labId, set: turn });
  }
  // No lab is kept waiting, so none is owed a turn.
  if (clearsQueue) await ctx.db.delete(turns);
}

/** False if the run is being changed right now, as by a cancel. */
async function offer(ctx: Transaction, runId: string, host: Host, gpus: string[]): Promise<boolean> {
  const [found] = await ctx.db
    .select({
      run: runs,
      task: tasks.slug,
      taskVersion: taskVersions.hash,
      spec: taskVersions.spec,
      agent: entries.agentHash,
      sandboxed: entries.sandboxed,
      trackLimits: tracks.limits,
      manifest: submissions.manifest,
      grant: submissions.grant,
      privateSource: submissions.privateSource,
      trial: submissions.trial,
      workspace: workspaces.hash,
      inspector: { model: inspections.model, budgetUsd: inspections.budgetUsd },
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .leftJoin(workspaces, eq(workspaces.runId, runs.id))
    .leftJoin(inspections, eq(inspections.trialId, runs.id))
    .where(and(eq(runs.id, runId), isDue(ctx)))
    .for("no key update", { of: runs, skipLocked: true });
  if (!found) return false;

  const { run, task, taskVersion, sandboxed, grant, privateSource, workspace, inspector } = found;
  // A submission is taken only on a track with limits.
  const limits = effectiveLimits(found.trackLimits!, found.spec);
  const { leaseSec } = ctx.policy;
  const resume = workspace === null && host.protocol >= 2 ? await resumeOf(ctx, run) : undefined;
  const attempt = only(
    await ctx.db
      .insert(attempts)
      .values({
        runId,
        runnerId: host.id,
        number: 1 + (await ctx.db.$count(attempts, eq(attempts.runId, runId))),
        state: "offered",
        gradeOnly: workspace !== null,
        gpus: gpus.length > 0 ? gpus : null,
        leaseExpiresAt: secondsFromNow(ctx, leaseSec),
        createdAt: ctx.clock.now(),
      })
      .returning(),
  );
  await ctx.db.update(runs).set({ dueAt: null }).where(eq(runs.id, runId));
  await enqueueMessage(ctx, host.id, {
    type: "run.requested",
    data: {
      ...{ run: runId, attempt: attempt.id, task, taskVersion, seed: run.seed },
      ...{ sandboxed, leaseSec, workspace, resume },
      agent: found.agent!,
      limits: inspector ? { ...limits, gpus: 0 } : limits,
      grant: grant ?? undefined,
      gpus: attempt.gpus ?? undefined,
      privateSource: privateSource || undefined,
      trial: found.trial || undefined,
      inspector: inspector ?? undefined,
      steps: host.scheduler && !inspector ? stepsOf(found.spec, found.manifest, attempt) : undefined,
    },
  });
  return true;
}
