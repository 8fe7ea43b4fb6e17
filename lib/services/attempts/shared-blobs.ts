import { sql } from "drizzle-orm";
import { transact, type Context, type Transaction } from "../context";
import { heldFor } from "../storage/hold";
import { namedAmong } from "../storage/named";

/** Equal archives share a blob, so one run must not delete it while another is adding it. */
async function lockBlob({ db }: Transaction, blob: string): Promise<void> {
  await db.execute(sql`select pg_advisory_xact_lock(hashtext(${blob}))`);
}

/** Call it in the transaction that adds the row which names the blob, and clear the doubt once that commits. */
export async function putBlob(ctx: Transaction, file: string, blob: string): Promise<void> {
  await lockBlob(ctx, blob);
  await ctx.blobs.doubt(blob);
  await ctx.blobs.put(file, blob);
}

/** Removes those that nothing names any more. Call it once their rows are gone for good. */
export async function releaseBlobs(ctx: Context, blobs: string[]): Promise<void> {
  for (const blob of new Set(blobs)) {
    await transact(ctx, async (ctx) => {
      await lockBlob(ctx, blob);
      if ((await namedAmong(ctx.db, [blob])).size === 0) {
        if (await heldFor(ctx)) return;
        await ctx.blobs.remove(blob);
      }
      await ctx.blobs.clearDoubt(blob);
    });
  }
}

/** For upkeep: a portal that dies in mid-save leaves a blob that no row names. */
export async function releaseDoubtedBlobs(ctx: Context): Promise<void> {
  await releaseBlobs(ctx, await ctx.blobs.doubted());
}
