import { randomUUID } from "node:crypto";
import { rm, writeFile } from "node:fs/promises";
import path from "node:path";
import type { BoardQuery } from "@/lib/contracts/api/boards";
import type { SnapshotSummary } from "@/lib/contracts/api/exports";
import { snapshots } from "@/lib/db";
import { requireUser, type Actor } from "../actor";
import { audit } from "../audit";
import { loadBenchmark } from "../benchmarks/load";
import { getBoardWithDataJson } from "../boards/get";
import { transact, type Context, type Transaction } from "../context";
import { spend } from "../rate-limit";
import { storeBlob } from "../storage/shared-blobs";
import { findSnapshot } from "./get";
import { summarizeSnapshot } from "./list";
import type { PackedSnapshot } from "./pack";

async function storeFile(ctx: Transaction, { archive, blob }: PackedSnapshot): Promise<void> {
  const file = path.join(ctx.blobs.scratchDir, randomUUID());
  try {
    await writeFile(file, archive);
    await storeBlob(ctx, file, blob);
  } finally {
    await rm(file, { force: true });
  }
}

/** Keeps a snapshot, unless it is there already. Its file is stored before a row names it. */
export async function keepSnapshot(ctx: Context, by: { userId: string }, packed: PackedSnapshot) {
  const { id, slug, summary, archive, blob } = packed;
  const kept = await findSnapshot(ctx, id);
  if (kept && (await ctx.blobs.has(kept.blob))) return summarizeSnapshot(ctx, kept);

  const benchmark = await loadBenchmark(ctx, slug);
  return transact(ctx, async (ctx) => {
    await storeFile(ctx, packed);
    const [added] = await ctx.db
      .insert(snapshots)
      .values({
        id,
        benchmarkId: benchmark.id,
        userId: by.userId,
        summary,
        blob,
        archiveBytes: archive.length,
        createdAt: ctx.clock.now(),
      })
      .onConflictDoNothing()
      .returning();
    if (added) await audit(ctx, by, "snapshot.create", id, { benchmark: slug });
    return summarizeSnapshot(ctx, added ?? (await findSnapshot(ctx, id))!);
  });
}

/** It freezes the public board, which holds nothing private whoever asks. */
export async function createSnapshot(
  ctx: Context,
  actor: Actor,
  slug: string,
  view: BoardQuery,
): Promise<SnapshotSummary> {
  const user = requireUser(actor);
  await spend(ctx, "snapshots", user.userId);
  const computed = await getBoardWithDataJson(ctx, slug, view);
  return keepSnapshot(ctx, user, await ctx.calculator.run("snapshot", computed));
}
