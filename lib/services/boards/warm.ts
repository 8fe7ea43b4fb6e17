import { count, eq, gt } from "drizzle-orm";
import { isRefusal } from "@/lib/contracts/errors";
import { benchmarks, entries } from "@/lib/db";
import type { Context } from "../context";
import { currentBoard } from "./get";

/** A smaller board is made in a few seconds, when it is first asked for. */
const LARGE = 500;

/** Computes the large boards, so that their first visitors need not wait for it. */
export async function warmBoards(ctx: Context, large = LARGE): Promise<void> {
  const found = await ctx.db
    .select({ slug: benchmarks.slug })
    .from(benchmarks)
    .innerJoin(entries, eq(entries.benchmarkId, benchmarks.id))
    .groupBy(benchmarks.id)
    .having(gt(count(), large));
  for (const { slug } of found) {
    await currentBoard(ctx, slug, {}).catch((error: unknown) => {
      // Its own page says why it cannot be scored.
      if (!isRefusal(error)) throw error;
    });
  }
}
