import { and, eq, exists, isNull, lte, ne, not, notExists, or, type SQL, type SQLWrapper } from "drizzle-orm";
import {
  attempts,
  entries,
  only,
  runners,
  runs,
  submissions,
  tasks,
  taskVersions,
  tracks,
  workspaces,
} from "@/lib/db";
import { secondsFromNow, transact, type Context, type Transaction } from "../context";
import { enqueueMessage } from "../messages/enqueue";
import { isOnline, onlineRunners } from "../runners/availability";
import { effectiveLimits } from "./limits";

/**
 * Offers waiting runs to the runners that have free slots. It never throws: whatever called it has already
 * committed, and upkeep calls it again.
 */
export async function dispatch(ctx: Context): Promise<void> {
  try {
    if (
      (await ctx.db.select({ id: runs.id }).from(runs).where(lte(runs.dueAt, ctx.clock.now())).limit(1))
        .length === 0
    )
      return;
    for (const { id } of await onlineRunners(ctx)) await transact(ctx, (ctx) => fillSlots(ctx, id));
  } catch (err) {
    ctx.log.error({ err }, "Runs could not be handed out");
  }
}

/** A runner gets a run again only if every other that could take it has had its try: one broken runner holds none. */
function noBetterRunner(ctx: Context, runnerId: string): SQL | undefined {
  const triedOn = (runner: string | SQLWrapper) =>
    exists(
      ctx.db
        .select({ id: attempts.id })
        .from(attempts)
        .where(and(eq(attempts.runId, runs.id), eq(attempts.runnerId, runner))),
    );
  const able = or(ne(runners.sandbox, "none"), eq(entries.sandboxed, false));
  const untried = ctx.db
    .select({ id: runners.id })
    .from(runners)
    .where(and(isOnline(ctx), able, not(triedOn(runners.id))));
  return or(not(triedOn(runnerId)), notExists(untried));
}

async function fillSlots(ctx: Transaction, runnerId: string): Promise<void> {
  const [runner] = await ctx.db
    .select()
    .from(runners)
    .where(and(eq(runners.id, runnerId), isOnline(ctx)))
    .for("no key update");
  if (!runner) return;
  const free =
    runner.slots -
    (await ctx.db.$count(attempts, and(eq(attempts.runnerId, runnerId), isNull(attempts.endedAt))));
  if (free <= 0) return;

  const waiting = await ctx.db
    .select({
      run: runs.id,
      seed: runs.seed,
      task: tasks.slug,
      taskVersion: taskVersions.hash,
      agent: entries.agentHash,
      sandboxed: entries.sandboxed,
      spec: taskVersions.spec,
      trackLimits: tracks.limits,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(
      and(
        lte(runs.dueAt, ctx.clock.now()),
        runner.sandbox === "none" ? eq(entries.sandboxed, false) : undefined,
        noBetterRunner(ctx, runnerId),
      ),
    )
    .orderBy(runs.position)
    .limit(free)
    .for("no key update", { of: runs, skipLocked: true });

  const { leaseSec } = ctx.policy;
  for (const { spec, trackLimits, agent, ...request } of waiting) {
    const runId = request.run;
    const [workspace] = await ctx.db.select().from(workspaces).where(eq(workspaces.runId, runId));
    const attempt = only(
      await ctx.db
        .insert(attempts)
        .values({
          runId,
          runnerId,
          number: 1 + (await ctx.db.$count(attempts, eq(attempts.runId, runId))),
          state: "offered",
          gradeOnly: workspace !== undefined,
          leaseExpiresAt: secondsFromNow(ctx, leaseSec),
          createdAt: ctx.clock.now(),
        })
        .returning(),
    );
    await ctx.db.update(runs).set({ dueAt: null }).where(eq(runs.id, runId));
    // A submission is taken only with an agent, and on a track with limits.
    const limits = effectiveLimits(trackLimits!, spec);
    await enqueueMessage(ctx, runnerId, {
      type: "run.requested",
      data: {
        ...request,
        agent: agent!,
        attempt: attempt.id,
        limits,
        leaseSec,
        workspace: workspace?.hash ?? null,
      },
    });
  }
}
