import { and, eq } from "drizzle-orm";
import { CHECK_SEED } from "@/lib/checks/judge";
import { dueRepeat, repeatsAgent } from "@/lib/checks/repeat";
import type { CheckItem } from "@/lib/contracts/api/checks";
import { checkRuns, entries, only, runs, submissions, taskChecks } from "@/lib/db";
import { loadEdition } from "../benchmarks/load";
import { type Context, transact, type Transaction } from "../context";
import { logFailure } from "../outages";
import { queueTrials } from "../trials/queue";
import { observe, selectChecks, type StoredCheck } from "./observe";

const isRunning = eq(taskChecks.state, "running");

/** Nothing if it has ended. The lock is taken before any run's. */
export async function lockRunning(ctx: Transaction, id: string): Promise<StoredCheck | undefined> {
  const [check] = await selectChecks(ctx, and(eq(taskChecks.id, id), isRunning)).for("no key update", {
    of: taskChecks,
  });
  return check;
}

export async function finishCheck(ctx: Transaction, id: string, items: CheckItem[]): Promise<void> {
  const state = items.some(({ outcome }) => outcome === "failed") ? "failed" : "passed";
  await ctx.db
    .update(taskChecks)
    .set({ state, items, finishedAt: ctx.clock.now() })
    .where(eq(taskChecks.id, id));
}

/** Queues the second gradings that are due, and ends the checks whose runs have. It never throws. */
export async function advanceChecks(ctx: Context): Promise<void> {
  const complain = (err: unknown) => logFailure(ctx, err, "A task's check could not be moved on");
  const running = await selectChecks(ctx, isRunning).catch(complain);
  for (const check of running ?? []) await advance(ctx, check).catch(complain);
}

async function advance(ctx: Context, unlocked: StoredCheck): Promise<void> {
  const glance = await observe(ctx, unlocked);
  if (glance.state === "running" && !dueRepeat(glance.seen)) return;
  await transact(ctx, async (ctx) => {
    const check = await lockRunning(ctx, unlocked.row.id);
    if (!check) return;
    const { seen, runOf, state, items } = await observe(ctx, check);
    const probe = dueRepeat(seen);
    if (probe) await queueRepeat(ctx, check, runOf[probe]!);
    else if (state !== "running") await finishCheck(ctx, check.row.id, items);
  });
}

async function queueRepeat(ctx: Transaction, { row, spec }: StoredCheck, firstRunId: string): Promise<void> {
  const { entry, manifest } = only(
    await ctx.db
      .select({ entry: entries, manifest: submissions.manifest })
      .from(runs)
      .innerJoin(submissions, eq(submissions.id, runs.submissionId))
      .innerJoin(entries, eq(entries.id, submissions.entryId))
      .where(eq(runs.id, firstRunId)),
  );
  const { benchmarkId, sandboxed } = entry;
  const agent = { benchmarkId, sandboxed, manifest, trackId: entry.trackId!, agentHash: entry.agentHash! };
  const workspaceOf = repeatsAgent(spec) ? undefined : firstRunId;
  const trial = { taskVersionId: row.taskVersionId, seed: CHECK_SEED, workspaceOf };
  const runId = only(await queueTrials(ctx, await loadEdition(ctx, row.editionId), agent, [trial]));
  await ctx.db.insert(checkRuns).values({ checkId: row.id, probe: "repeat", runId });
}
