import { and, desc, eq, ne, or } from "drizzle-orm";
import type { ArtifactKind } from "@/lib/contracts/resume";
import { artifacts, runs } from "@/lib/db";
import type { Context, Transaction } from "../context";
import type { Run } from "../runs/settle";
import type { Attempt } from "./lifecycle";

export type Artifact = typeof artifacts.$inferSelect;
export type StoredArtifact = Pick<Artifact, "hash" | "blob" | "archiveBytes">;

/** A run's newest of that kind, or the one with that content hash. */
export async function artifactOf(
  { db }: Context,
  runId: string,
  kind: ArtifactKind,
  hash?: string,
): Promise<Artifact | undefined> {
  const [newest] = await db
    .select()
    .from(artifacts)
    .where(
      and(eq(artifacts.runId, runId), eq(artifacts.kind, kind), hash ? eq(artifacts.hash, hash) : undefined),
    )
    .orderBy(desc(artifacts.id))
    .limit(1);
  return newest;
}

/** The same starting files, as any run on that version of the task has sent them. */
export async function knownStart(
  { db }: Context,
  run: Run,
  hash: string,
): Promise<StoredArtifact | undefined> {
  const [known] = await db
    .select({ hash: artifacts.hash, blob: artifacts.blob, archiveBytes: artifacts.archiveBytes })
    .from(artifacts)
    .innerJoin(runs, eq(runs.id, artifacts.runId))
    .where(
      and(eq(artifacts.kind, "start"), eq(artifacts.hash, hash), eq(runs.taskVersionId, run.taskVersionId)),
    )
    .limit(1);
  return known;
}

/** Gives the blob that the row has, which is the older one if the run had these files already. */
export async function addArtifact(
  { db, clock }: Transaction,
  attempt: Attempt,
  kind: ArtifactKind,
  { hash, blob, archiveBytes }: StoredArtifact,
  moment: Partial<Pick<Artifact, "logsHash" | "usedSec">> = {},
): Promise<string | undefined> {
  const latest = { ...moment, attemptId: attempt.id, createdAt: clock.now() };
  const [row] = await db
    .insert(artifacts)
    .values({ ...latest, runId: attempt.runId, kind, hash, blob, archiveBytes })
    .onConflictDoUpdate({ target: [artifacts.runId, artifacts.kind, artifacts.hash], set: latest })
    .returning({ blob: artifacts.blob });
  return row?.blob;
}

/** An extension's changes are shown against the task's starting files, as its first run's are. */
export async function inheritStart(ctx: Transaction, attempt: Attempt, { extendsRunId }: Run): Promise<void> {
  const start = extendsRunId && (await artifactOf(ctx, extendsRunId, "start"));
  if (start) await addArtifact(ctx, attempt, "start", start);
}

/** Deletes a run's checkpoints and logs, but for those named. Gives their blobs. */
export async function dropOlder(
  { db, blobs }: Transaction,
  runId: string,
  keep: { checkpoint?: string; logs?: string },
): Promise<string[]> {
  const older = (kind: keyof typeof keep) =>
    and(eq(artifacts.kind, kind), ne(artifacts.hash, keep[kind] ?? ""));
  const dropped = await db
    .delete(artifacts)
    .where(and(eq(artifacts.runId, runId), or(older("checkpoint"), older("logs"))))
    .returning({ blob: artifacts.blob });
  for (const { blob } of dropped) await blobs.doubt(blob);
  return dropped.map(({ blob }) => blob);
}
