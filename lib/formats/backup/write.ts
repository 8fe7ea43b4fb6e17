import { pipeline } from "node:stream/promises";
import { pack } from "tar-stream";
import { LOST_BLOBS_NAMED, type BackupContents, type BackupManifest } from "@/lib/contracts/backup";
import type { Chunks } from "../bundle/types";
import { blobName, CHECKSUM, Checksum, CONTENTS, MANIFEST, partName } from "./layout";

interface Content {
  bytes: number;
  content: Chunks | Uint8Array[];
}

/** What a backup is written from. The manifest comes first. */
export type BackupPiece =
  | { kind: "manifest"; manifest: BackupManifest }
  | { kind: "rows"; table: string; rows: number; gzipped: Uint8Array }
  | ({ kind: "blob"; sha256: string } & Content)
  | { kind: "lost"; sha256: string };

const whole = (bytes: Uint8Array): Content => ({ bytes: bytes.length, content: [bytes] });
const json = (value: unknown) => whole(Buffer.from(`${JSON.stringify(value, null, 2)}\n`));

/** A backup's bytes. Each piece is asked for only once the reader has taken the one before. */
export async function* writeBackup(pieces: AsyncIterable<BackupPiece>): AsyncGenerator<Uint8Array> {
  const tar = pack();
  const checksum = new Checksum();
  const entry = (name: string, size: number) => tar.entry({ name, size, mode: 0o600 });
  const add = (name: string, { bytes, content }: Content) =>
    pipeline(checksum.add(name, content), entry(name, bytes));

  async function fill(): Promise<void> {
    const contents: BackupContents = { rows: 0, blobs: 0, lost: { count: 0, first: [] } };
    let tables: string[] = [];
    let parts = 0;
    for await (const piece of pieces) {
      if (piece.kind === "manifest") {
        tables = piece.manifest.tables.map(({ name }) => name);
        await add(MANIFEST, json(piece.manifest));
      } else if (piece.kind === "rows") {
        contents.rows += piece.rows;
        await add(partName(tables.indexOf(piece.table), piece.table, ++parts), whole(piece.gzipped));
      } else {
        if (piece.kind === "blob") await add(blobName(piece.sha256), piece);
        if (piece.kind === "blob" && checksum.last === piece.sha256) contents.blobs++;
        else if (contents.lost.count++ < LOST_BLOBS_NAMED) contents.lost.first.push(piece.sha256);
      }
    }
    await add(CONTENTS, json(contents));
    const sum = Buffer.from(checksum.end());
    await pipeline([sum], entry(CHECKSUM, sum.length));
    tar.finalize();
  }

  const filling = fill().catch((error: Error) => tar.destroy(error));
  try {
    yield* tar as Chunks;
  } finally {
    tar.destroy();
    await filling;
  }
}
