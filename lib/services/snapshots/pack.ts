import { gunzipSync, gzipSync } from "node:zlib";
import type { Snapshot } from "@/lib/contracts/snapshot";
import { sha256 } from "@/lib/formats/signature";
import { makeSnapshot, MAX_SNAPSHOT_BYTES, snapshotTooLarge, type Computed } from "@/lib/formats/snapshot";
import { toPieces } from "../boards/board-text";

/** A snapshot as it is stored. */
export function packSnapshot(snapshot: Snapshot) {
  const document = Buffer.from(`${JSON.stringify(snapshot, null, 1)}\n`);
  if (document.length > MAX_SNAPSHOT_BYTES) throw snapshotTooLarge("This board, with its raw results,");
  const archive: Uint8Array = gzipSync(document);
  const { id, settings, board } = snapshot;
  const { stat, interval, track } = settings;
  return {
    id,
    slug: board.benchmark.slug,
    summary: { stat, interval, track, entries: board.entries.length },
    archive,
    blob: sha256(archive),
  };
}

export type PackedSnapshot = ReturnType<typeof packSnapshot>;

/** A job, so it takes the board, its data and its settings as JSON. */
export const freezeBoard = (computed: string) => packSnapshot(makeSnapshot(JSON.parse(computed) as Computed));

/** A job. Most of the file is raw results, which no page shows. */
export function unpackBoard(archive: Uint8Array) {
  const { hash, board } = JSON.parse(String(gunzipSync(archive))) as Snapshot;
  return { hash, text: toPieces(board) };
}
