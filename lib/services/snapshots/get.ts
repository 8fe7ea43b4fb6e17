import { eq } from "drizzle-orm";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { storeName } from "@/lib/blobs";
import type { Board } from "@/lib/contracts/api/boards";
import { Refusal } from "@/lib/contracts/errors";
import { snapshots } from "@/lib/db";
import { snapshotBibtex } from "@/lib/exports/bibtex";
import { charsOf, joinPieces, parseBoard, type Pieces } from "../boards/board-text";
import { UNCHANGING } from "../cache/versions";
import type { Context } from "../context";
import { summarizeSnapshot, type SnapshotRow } from "./list";

export interface OpenedSnapshot {
  hash: string;
  board: Board;
  text: Pieces;
  chars: number;
}

/** Of its files, before their extensions. */
export const snapshotName = (id: string) => `assay-snapshot-${id.slice(0, 8)}`;

export async function findSnapshot({ db }: Context, id: string): Promise<SnapshotRow | undefined> {
  const [row] = await db.select().from(snapshots).where(eq(snapshots.id, id));
  return row;
}

async function requireSnapshot(ctx: Context, id: string): Promise<SnapshotRow> {
  const row = await findSnapshot(ctx, id);
  if (!row) throw new Refusal("not-found", "There is no such snapshot on this portal.");
  if (!(await ctx.blobs.has(row.blob))) {
    ctx.log.warn({ blob: row.blob, snapshot: id }, "A snapshot's file is missing from the data folder");
    throw new Refusal(
      "unavailable",
      `This snapshot's file is missing from the portal's ${storeName(ctx.blobs)}. A maintainer can restore it from a backup.`,
    );
  }
  return row;
}

/** Nothing is recomputed, so no later result and no later release can change what it shows. */
async function open(ctx: Context, id: string) {
  const row = await requireSnapshot(ctx, id);
  const { hash, board, text } = await ctx.caches.snapshots.get(id, UNCHANGING, async () => {
    const archive = await buffer(await ctx.blobs.get(row.blob));
    const { hash, text } = await ctx.calculator.run("snapshotBoard", archive, "snapshots");
    return { hash, text, board: await parseBoard(text), chars: charsOf(text) };
  });
  const summary = summarizeSnapshot(ctx, row);
  return { about: { ...summary, hash, bibtex: snapshotBibtex(summary, board) }, board, text };
}

/** Other requests hold the same board, so it may not be changed. */
export async function getSnapshot(ctx: Context, id: string) {
  const { about, board } = await open(ctx, id);
  return { ...about, board };
}

export async function getSnapshotJson(ctx: Context, id: string): Promise<string> {
  const { about, text } = await open(ctx, id);
  return `${JSON.stringify(about).slice(0, -1)},"board":${joinPieces(text)}}`;
}

export async function downloadSnapshot(ctx: Context, id: string) {
  const { blob } = await requireSnapshot(ctx, id);
  // A failure reaches the reader, as the error of the stream that it is given.
  const stream = pipeline(await ctx.blobs.get(blob), createGunzip(), () => undefined);
  return { name: `${snapshotName(id)}.json`, stream };
}
