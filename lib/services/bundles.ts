import { eq } from "drizzle-orm";
import type { Readable } from "node:stream";
import { storeName } from "@/lib/blobs";
import { Refusal } from "@/lib/contracts/errors";
import { bundles, only } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import type { Context, Transaction } from "./context";
import { storeBlob } from "./storage/shared-blobs";

/** Call it after the last thing that could be refused, as a rollback leaves the archive for the collector. */
export async function storeBundle(ctx: Transaction, bundle: FrozenBundle): Promise<void> {
  if (await hasBundle(ctx, bundle.hash)) return;
  const { hash, archiveSha256: blob, archiveBytes, files } = bundle;
  await nameBundle(ctx, { hash, blob, archiveBytes, fileCount: files.length });
  await storeBlob(ctx, bundle.archivePath, blob);
}

/** For an archive that is stored already, or is about to be. It takes the place of one that was lost. */
export async function nameBundle(
  { db, clock }: Transaction,
  { hash, blob, archiveBytes, fileCount }: Omit<typeof bundles.$inferSelect, "createdAt">,
): Promise<void> {
  await db
    .insert(bundles)
    .values({ hash, blob, archiveBytes, fileCount, createdAt: clock.now() })
    .onConflictDoUpdate({ target: bundles.hash, set: { blob, archiveBytes } });
}

/** A database can outlive its data folder, so a row alone does not say that the archive is there. */
export async function hasBundle({ db, blobs }: Context, hash: string): Promise<boolean> {
  const [stored] = await db.select().from(bundles).where(eq(bundles.hash, hash));
  return stored !== undefined && (await blobs.has(stored.blob));
}

export interface Archive {
  name: string;
  bytes: number;
  stream: Readable;
}

export async function openArchive(
  { blobs, log }: Context,
  { hash, blob, archiveBytes }: { hash: string; blob: string; archiveBytes: number },
): Promise<Archive> {
  if (!(await blobs.has(blob))) {
    log.warn({ blob }, "A blob is missing: this may not be the data folder that the database was used with");
    throw new Refusal(
      "not-found",
      `Its files are missing from the portal's ${storeName(blobs)}. Submitting an agent again restores its own.`,
    );
  }
  return { name: `${hash.slice(0, 12)}.tar.gz`, bytes: archiveBytes, stream: await blobs.get(blob) };
}

export async function openBundle(ctx: Context, hash: string): Promise<Archive> {
  return openArchive(ctx, only(await ctx.db.select().from(bundles).where(eq(bundles.hash, hash))));
}
