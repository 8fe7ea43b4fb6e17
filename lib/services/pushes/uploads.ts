import { and, eq, inArray, lt } from "drizzle-orm";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { bundles, tasks, taskUploads, taskVersions } from "@/lib/db";
import { freezeUpload } from "@/lib/formats/bundle";
import { requireMaintainer, type Actor } from "../actor";
import { readBundledTask } from "../benchmarks/bundled-task";
import type { TaskVersion } from "../benchmarks/pin";
import { hasBundle, nameBundle } from "../bundles";
import { DAY_SEC, secondsFromNow, transact, type Context, type Transaction } from "../context";
import { putBlob, releaseBlobs } from "../storage/shared-blobs";

type Named = Pick<TaskVersion, "slug" | "hash">;

export const keyOf = ({ slug, hash }: Named) => `${slug}/${hash}`;

export async function uploadTask(
  ctx: Context,
  actor: Actor,
  slug: string,
  archive: AsyncIterable<Uint8Array>,
): Promise<Named> {
  requireMaintainer(actor);
  const { scratchDir } = ctx.blobs;
  const bundle = await freezeUpload(archive, { scratchDir, limits: TASK_LIMITS, manifest: TASK_MANIFEST });
  try {
    const { hash, spec, instruction } = await readBundledTask(slug, bundle);
    const { archiveSha256: blob, archiveBytes, files } = bundle;
    const row = {
      blob,
      archiveBytes,
      fileCount: files.length,
      spec,
      instruction,
      createdAt: ctx.clock.now(),
    };
    await transact(ctx, async (ctx) => {
      await ctx.db
        .insert(taskUploads)
        .values({ ...row, slug, hash })
        .onConflictDoUpdate({ target: [taskUploads.hash, taskUploads.slug], set: row });
      await putBlob(ctx, bundle.archivePath, blob);
    });
    await ctx.blobs.clearDoubt(blob);
    return { slug, hash };
  } finally {
    await bundle.dispose();
  }
}

/** By `keyOf`, those whose files the portal holds: uploaded, or pinned before by any benchmark. */
export async function heldVersions(
  ctx: Context,
  wanted: readonly Named[],
): Promise<Map<string, TaskVersion>> {
  const hashes = wanted.map(({ hash }) => hash);
  const uploaded = await ctx.db.select().from(taskUploads).where(inArray(taskUploads.hash, hashes));
  const { hash, spec, instruction } = taskVersions;
  const pinned = await ctx.db
    .select({ slug: tasks.slug, hash, spec, instruction, blob: bundles.blob })
    .from(taskVersions)
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .innerJoin(bundles, eq(bundles.hash, hash))
    .where(inArray(hash, hashes));

  const held = new Map<string, TaskVersion>();
  for (const { slug, hash, spec, instruction, blob } of [...pinned, ...uploaded]) {
    const version = { slug, hash, spec, instruction, runnable: true };
    if (await ctx.blobs.has(blob)) held.set(keyOf(version), version);
  }
  return held;
}

/** Keeps them from being pruned, or taken up by another push, until the transaction ends. */
export async function holdUploads({ db }: Transaction, wanted: readonly Named[]): Promise<void> {
  const { hash, slug } = taskUploads;
  const hashes = wanted.map(({ hash }) => hash);
  await db.select({ hash }).from(taskUploads).where(inArray(hash, hashes)).orderBy(hash, slug).for("update");
}

/** Makes bundles of these uploads. Returns the blobs that it had no use for, to be released once the transaction has committed. */
export async function takeUpUploads(ctx: Transaction, wanted: readonly Named[]): Promise<string[]> {
  const blobs: string[] = [];
  for (const { slug, hash } of wanted) {
    const [upload] = await ctx.db
      .delete(taskUploads)
      .where(and(eq(taskUploads.hash, hash), eq(taskUploads.slug, slug)))
      .returning();
    if (!upload) continue;
    if (await hasBundle(ctx, hash)) blobs.push(upload.blob);
    else await nameBundle(ctx, upload);
  }
  return blobs;
}

export async function pruneUploads(ctx: Context): Promise<void> {
  const stale = lt(taskUploads.createdAt, secondsFromNow(ctx, -DAY_SEC));
  const found = await ctx.db.select({ blob: taskUploads.blob }).from(taskUploads).where(stale);
  const blobs = found.map(({ blob }) => blob);
  // Doubted first, so that they go even if the portal stops between the rows and the files.
  for (const blob of blobs) await ctx.blobs.doubt(blob);
  await ctx.db.delete(taskUploads).where(stale);
  await releaseBlobs(ctx, blobs);
}
