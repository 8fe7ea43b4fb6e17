import { eq } from "drizzle-orm";
import { pipeline, type Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { Refusal } from "@/lib/contracts/errors";
import type { Snapshot } from "@/lib/contracts/snapshot";
import { snapshots } from "@/lib/db";
import { snapshotBibtex } from "@/lib/exports/bibtex";
import type { Context } from "../context";
import { summarise, type SnapshotRow } from "./list";

/** Of its files, before their extensions. */
export const snapshotName = (id: string) => `assay-snapshot-${id.slice(0, 8)}`;

export async function findSnapshot({ db }: Context, id: string): Promise<SnapshotRow | undefined> {
  const [row] = await db.select().from(snapshots).where(eq(snapshots.id, id));
  return row;
}

async function open(ctx: Context, id: string): Promise<{ row: SnapshotRow; stream: Readable }> {
  const row = await findSnapshot(ctx, id);
  if (!row) throw new Refusal("not-found", "There is no such snapshot on this portal.");
  if (!(await ctx.blobs.has(row.blob))) {
    ctx.log.warn({ blob: row.blob, snapshot: id }, "A snapshot's file is missing from the data folder");
    throw new Refusal(
      "unavailable",
      "This snapshot's file is missing from the portal's data folder. A maintainer can restore it from a backup.",
    );
  }
  // A failure reaches the reader, as the error of the stream that it is given.
  return { row, stream: pipeline(await ctx.blobs.get(row.blob), createGunzip(), () => undefined) };
}

/** Nothing is recomputed, so no later result and no later release can change what it shows. */
export async function getSnapshot(ctx: Context, id: string) {
  const { row, stream } = await open(ctx, id);
  const { hash, board } = (await json(stream)) as Snapshot;
  const summary = summarise(ctx, row);
  return { ...summary, hash, bibtex: snapshotBibtex(summary, board), board };
}

export async function downloadSnapshot(ctx: Context, id: string) {
  const { stream } = await open(ctx, id);
  return { name: `${snapshotName(id)}.json`, stream };
}
