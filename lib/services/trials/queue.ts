import { randomUUID } from "node:crypto";
import { inArray } from "drizzle-orm";
import type { AgentManifest } from "@/lib/contracts/agent";
import { editions, editionTasks, entries, only, runs, submissions, workspaces } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import type { BoardRules } from "@/lib/scoring";
import { loadEdition, type Edition } from "../benchmarks/load";
import { storeVersions, type TaskVersion } from "../benchmarks/pin";
import type { Transaction } from "../context";
import { portalLab } from "../labs/portal-labs";
import { ENTRY_IDENTITY } from "../submissions/identity";

// A trial is a run of the portal's own, on a version that no board pins yet. It has the queue, the retries and the
// page of any run, and only maintainers see it.

/** Stores versions, whose bundles must be stored already, for trials to run on. */
export async function trialEdition(
  ctx: Transaction,
  benchmarkId: string,
  rules: BoardRules,
  versions: readonly TaskVersion[],
): Promise<Edition> {
  const versionIds = await storeVersions(ctx, benchmarkId, versions);
  const row = { benchmarkId, ...rules, createdAt: ctx.clock.now() };
  const { id: editionId } = only(await ctx.db.insert(editions).values(row).returning());
  const pins = versionIds.map((taskVersionId, position) => ({ editionId, taskVersionId, position }));
  await insertMany(ctx.db, editionTasks, pins);
  return loadEdition(ctx, editionId);
}

export interface TrialAgent {
  benchmarkId: string;
  trackId: string;
  agentHash: string;
  manifest: AgentManifest;
  sandboxed: boolean;
}

export interface Trial {
  taskVersionId: string;
  seed: number;
  /** A run with a saved workspace. Then only that is graded, and the agent does not run. */
  workspaceOf?: string;
}

/** Gives the runs' ids, in order. They get no key of any lab's. Call `dispatch` once the transaction commits. */
export async function queueTrials(
  ctx: Transaction,
  edition: Pick<Edition, "id">,
  { manifest, ...agent }: TrialAgent,
  trials: readonly Trial[],
): Promise<string[]> {
  if (trials.length === 0) return [];
  const { db } = ctx;
  const createdAt = ctx.clock.now();
  const { id: labId } = await portalLab(ctx, "trials");
  const { name } = manifest;
  const entry = only(
    await db
      .insert(entries)
      .values({ ...agent, labId, name, model: "", provenance: "runner", visibility: "private", createdAt })
      .onConflictDoUpdate({
        target: ENTRY_IDENTITY,
        set: { name },
      })
      .returning(),
  );
  const own = { entryId: entry.id, editionId: edition.id, labId, manifest, createdAt };
  const { id: submissionId } = only(
    await db
      .insert(submissions)
      .values({ ...own, smoke: true, trial: true, requestHash: "" })
      .returning(),
  );

  const queued = trials.map((trial) => ({ ...trial, id: randomUUID() }));
  await insertMany(
    db,
    runs,
    queued.map(({ id, taskVersionId, seed }, index) => ({
      ...{ id, submissionId, taskVersionId, seed },
      ...{ number: index + 1, status: "queued" as const, dueAt: createdAt },
    })),
  );
  const sources = queued.flatMap(({ workspaceOf }) => workspaceOf ?? []);
  // Locked, so that none expires and is removed before its copy is committed.
  const saved = await db.select().from(workspaces).where(inArray(workspaces.runId, sources)).for("key share");
  await insertMany(
    db,
    workspaces,
    queued.flatMap(({ id, workspaceOf }) =>
      workspaceOf ? { ...only(saved.filter(({ runId }) => runId === workspaceOf)), runId: id } : [],
    ),
  );
  return queued.map(({ id }) => id);
}
