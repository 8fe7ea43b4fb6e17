import { eq } from "drizzle-orm";
import type { Readable } from "node:stream";
import { storeName } from "@/lib/blobs";
import { Refusal } from "@/lib/contracts/errors";
import { bundles, only } from "@/lib/db";
import type { FrozenBundle } from "@/lib/formats/bundle";
import { storeBlob } from "./attempts/shared-blobs";
import type { Context, Transaction } from "./context";

/** Call it after the last thing that could be refused, as a rollback leaves the archive for the collector. */
export async function storeBundle(ctx: Transaction, bundle: FrozenBundle): Promise<void> {
  if (await hasBundle(ctx, bundle.hash)) return;
  const archive = { blob: bundle.archiveSha256, archiveBytes: bundle.archiveBytes };
  await ctx.db
    .insert(bundles)
    .values({ ...archive, hash: bundle.hash, fileCount: bundle.files.length, createdAt: ctx.clock.now() })
    .onConflictDoUpdate({ target: bundles.hash, set: archive });
  await storeBlob(ctx, bundle.archivePath, bundle.archiveSha256);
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
