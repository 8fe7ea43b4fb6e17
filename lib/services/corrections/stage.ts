import { and, eq, inArray, isNotNull, sql, type SQL } from "drizzle-orm";
import { carriedRuns, only, runs, submissions } from "@/lib/db";
import { among } from "@/lib/db/among";
import { insertMany } from "@/lib/db/insert-many";
import { loadEdition, pinnedTask } from "../benchmarks/load";
import type { Transaction } from "../context";
import { cancelRuns } from "../runs/cancel";
import { queueTrials } from "../trials/queue";
import { factsOf, gradability, type RunFacts } from "./facts";
import { affectedRuns, type Affected } from "./fates";
import type { Correction, Proposal } from "./stored";

const ofCorrection = ({ id }: Correction, which?: SQL) => and(eq(carriedRuns.correctionId, id), which);

export const amongRuns = (ids: string[]) => among(carriedRuns.runId, ids);

/** Brings an open correction up to date with the runs that have arrived or ended since. Hold its lock. */
export async function stage(ctx: Transaction, proposal: Proposal): Promise<Affected[]> {
  const { correction } = proposal;
  const affected = await affectedRuns(ctx, proposal);
  const carried = affected.filter(({ fate }) => fate === "carried" || fate === "regraded");
  const rows = await ctx.db
    .select({ id: carriedRuns.runId })
    .from(carriedRuns)
    .where(ofCorrection(correction));
  const [present, wanted] = [new Set(rows.map(({ id }) => id)), new Set(carried.map(({ run }) => run.id))];

  const unwanted = [...present].filter((id) => !wanted.has(id));
  if (unwanted.length > 0) await unstage(ctx, correction, amongRuns(unwanted));
  await insertMany(
    ctx.db,
    carriedRuns,
    carried
      .filter(({ run }) => !present.has(run.id))
      .map(({ run, fate, to }) => ({
        ...{ correctionId: correction.id, runId: run.id, taskVersionId: to!.versionId, applied: false },
        trialId: fate === "regraded" || run.gradedAs === run.id ? null : run.gradedAs,
        owed: fate === "regraded" || run.owesRegrade,
      })),
  );
  if (correction.startedAt) await queueRegrades(ctx, correction);
  return affected;
}

/** Forgets what was staged, and stops the trials that were for it. */
export async function unstage(ctx: Transaction, correction: Correction, which?: SQL): Promise<void> {
  const staged = ofCorrection(correction, which);
  // One that it took over from an earlier correction is still the board's.
  const own = await ctx.db
    .select({ id: runs.id })
    .from(carriedRuns)
    .innerJoin(runs, eq(runs.id, carriedRuns.trialId))
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .where(
      and(staged, isNotNull(carriedRuns.trialId), eq(submissions.editionId, correction.trialEditionId!)),
    );
  await ctx.db.delete(carriedRuns).where(staged);
  await cancelRuns(
    ctx,
    own.map(({ id }) => id),
    "The correction that it was for no longer needs it.",
  );
}

export type Owing = RunFacts & { taskVersionId: string };

/** Queues a trial for each run that is owed one and can have it. Gives the graded runs that have no workspace to grade. */
export async function queueRegrades(ctx: Transaction, correction: Correction): Promise<Owing[]> {
  const { db } = ctx;
  const isOwed = ofCorrection(correction, eq(carriedRuns.owed, true));
  const versions = new Map(
    (await db.select().from(carriedRuns).where(isOwed)).map((row) => [row.runId, row.taskVersionId]),
  );
  if (versions.size === 0) return [];
  const found = await factsOf(
    ctx,
    inArray(runs.id, db.select({ id: carriedRuns.runId }).from(carriedRuns).where(isOwed)),
  );
  const owing = (outlook: ReturnType<typeof gradability>): Owing[] =>
    found
      .filter((run) => gradability(run) === outlook)
      .map((run) => ({ ...run, taskVersionId: versions.get(run.id)! }));

  const trials: Record<string, string | null> = Object.fromEntries(
    owing("keeps").map(({ id }) => [id, null]),
  );
  const gradable = owing("gradable");
  for (const submissionId of new Set(gradable.map((run) => run.submissionId))) {
    const batch = gradable.filter((run) => run.submissionId === submissionId);
    for (const [index, trialId] of (await queueBatch(ctx, correction, batch)).entries())
      trials[batch[index]!.id] = trialId;
  }
  await db
    .update(carriedRuns)
    .set({
      owed: false,
      trialId: sql`(${JSON.stringify(trials)}::text::jsonb ->> ${carriedRuns.runId}::text)::uuid`,
    })
    .where(ofCorrection(correction, amongRuns(Object.keys(trials))));
  return owing("lost");
}

async function queueBatch(ctx: Transaction, correction: Correction, batch: Owing[]): Promise<string[]> {
  const { submissionId, trackId, agentHash, sandboxed } = batch[0]!;
  const edition = await loadEdition(ctx, (correction.trialEditionId ?? correction.editionId)!);
  const { manifest } = only(await ctx.db.select().from(submissions).where(eq(submissions.id, submissionId)));
  const bundled = batch.every((run) => ctx.policy.bundled.has(pinnedTask(edition, run.taskVersionId).hash));
  return queueTrials(
    ctx,
    edition,
    {
      ...{ benchmarkId: correction.benchmarkId, trackId: trackId!, agentHash: agentHash!, manifest },
      sandboxed: sandboxed || !bundled,
    },
    batch.map(({ id, seed, taskVersionId }) => ({ taskVersionId, seed, workspaceOf: id })),
  );
}
