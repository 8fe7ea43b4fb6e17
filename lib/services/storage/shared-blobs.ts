import { isRefusal } from "@/lib/contracts/errors";
import { lockName } from "@/lib/db/lock";
import { transact, type Context, type Transaction } from "../context";
import { heldFor } from "./hold";
import { isNamed } from "./named";

// Equal archives share a blob, so no portal may remove one while another is adding it. Those who add it share a lock
// in the database until their row commits, and whoever removes it takes that lock alone.

/** Call it in the transaction that adds the row which names the blob. After a rollback, the collector removes it. */
export async function storeBlob({ db, blobs }: Transaction, file: string, blob: string): Promise<void> {
  await lockName(db, blob, { shared: true });
  await blobs.put(file, blob);
}

/** As `storeBlob`, but after a rollback it goes within minutes. Clear the doubt once the transaction commits. */
export async function putBlob(ctx: Transaction, file: string, blob: string): Promise<void> {
  await ctx.blobs.doubt(blob);
  await storeBlob(ctx, file, blob);
}

/** The only place where a blob is removed. */
export function removeUnnamed(ctx: Context, blob: string): Promise<"removed" | "named" | "held"> {
  return transact(ctx, async (ctx) => {
    await lockName(ctx.db, blob);
    const named = await isNamed(ctx.db, blob);
    // In this order: a backup whose hold is not seen yet begins after the name was found to be gone.
    if (!named && (await heldFor(ctx))) return "held";
    if (!named) await ctx.blobs.remove(blob);
    await ctx.blobs.clearDoubt(blob);
    return named ? "named" : "removed";
  });
}

/** Call it once their rows are gone for good. If the store is down they stay in doubt, and what was saved stands. */
export async function releaseBlobs(ctx: Context, blobs: string[]): Promise<void> {
  try {
    for (const blob of new Set(blobs)) await removeUnnamed(ctx, blob);
  } catch (err) {
    if (!isRefusal(err)) throw err;
    ctx.log.warn({ err }, "Files that are no longer needed could not be removed yet");
  }
}

/** For upkeep: a portal that dies in mid-save leaves a blob that no row names. */
export async function releaseDoubtedBlobs(ctx: Context): Promise<void> {
  await releaseBlobs(ctx, await ctx.blobs.doubted());
}
