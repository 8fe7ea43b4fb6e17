import { desc, eq } from "drizzle-orm";
import type { SnapshotSummary } from "@/lib/contracts/api/exports";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { snapshots } from "@/lib/db";
import { loadBenchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { paged } from "../paging";

export type SnapshotRow = typeof snapshots.$inferSelect;

export const summarizeSnapshot = (
  { policy }: Context,
  { id, summary, createdAt }: SnapshotRow,
): SnapshotSummary => ({
  id,
  url: `${policy.publicUrl}/snapshots/${id}`,
  createdAt: createdAt.toISOString(),
  ...summary,
});

export async function listSnapshots(
  ctx: Context,
  slug: string,
  paging: Paging,
): Promise<Page<SnapshotSummary>> {
  const benchmark = await loadBenchmark(ctx, slug);
  const { items, nextOffset } = await paged(
    ctx.db
      .select()
      .from(snapshots)
      .where(eq(snapshots.benchmarkId, benchmark.id))
      .orderBy(desc(snapshots.createdAt), snapshots.id),
    paging,
  );
  return { items: items.map((row) => summarizeSnapshot(ctx, row)), nextOffset };
}
