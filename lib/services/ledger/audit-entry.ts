import { eq } from "drizzle-orm";
import { benchmarks, entries, only } from "@/lib/db";
import { audit } from "../audit";
import { isPublic } from "../boards/listing";
import type { Transaction } from "../context";

/** Names the benchmark, which makes the act public, only if the entry is public once it is done. */
export async function auditEntryAct(
  ctx: Transaction,
  by: { userId: string } | null,
  action: `entry.${string}`,
  entryId: string,
  detail: Record<string, unknown> = {},
): Promise<void> {
  const { benchmark, open } = only(
    await ctx.db
      .select({ benchmark: benchmarks.slug, open: isPublic(ctx).mapWith(Boolean) })
      .from(entries)
      .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
      .where(eq(entries.id, entryId)),
  );
  await audit(ctx, by, action, entryId, { ...(open && { benchmark }), ...detail });
}
