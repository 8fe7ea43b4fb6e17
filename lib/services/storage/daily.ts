import { isNull, lte, or } from "drizzle-orm";
import { isRefusal } from "@/lib/contracts/errors";
import { blobStore } from "@/lib/db";
import { DAY_SEC, secondsFromNow, type Context } from "../context";
import { collectStep } from "./collect";

/** For upkeep. Of all the portals that ask, one collects, once a day. One that is cut short leaves it to the next. */
export async function collectDaily(ctx: Context, signal?: AbortSignal): Promise<void> {
  const { db, log } = ctx;
  const { collectedAt } = blobStore;
  const [before] = await db.select({ collectedAt }).from(blobStore);
  const [won] = await db
    .update(blobStore)
    .set({ collectedAt: ctx.clock.now() })
    .where(or(isNull(collectedAt), lte(collectedAt, secondsFromNow(ctx, -DAY_SEC))))
    .returning();
  if (!before || !won) return;

  let after: string | null = "";
  try {
    while (after !== null && !signal?.aborted) {
      const { next, missing } = await collectStep(ctx, null, { dryRun: false, inherited: false, after });
      if (missing.length > 0) log.warn({ missing }, "Files that the database names are not in the store");
      after = next;
    }
  } catch (err) {
    if (!isRefusal(err)) throw err;
    log.warn({ err }, "The collection of files was put off");
  } finally {
    if (after !== null) await db.update(blobStore).set(before);
  }
}
