import { z } from "zod";
import { INTERVAL_METHODS } from "@/lib/scoring";
import type { Board } from "./api/boards";
import { statSchema } from "./benchmark";
import { boardDataSchema } from "./board-data";

export const SNAPSHOT_FORMAT = "assay-snapshot";
export const SNAPSHOT_VERSION = 1;

/** 128 bits of the content hash: too many for anyone to make a second document with the same id. */
export const SNAPSHOT_ID_LENGTH = 32;
export const snapshotIdSchema = z.string().regex(new RegExp(`^[0-9a-f]{${SNAPSHOT_ID_LENGTH}}$`));

/**
 * What a snapshot's board is recomputed from. Old snapshots are read by this very schema, so a key that is
 * added to it, or to the board's data, needs a default that leaves their figures as they were.
 */
export const snapshotInputsSchema = z.object({
  settings: z.object({
    stat: statSchema,
    interval: z.enum(INTERVAL_METHODS),
    track: z.string().nullable(),
    seed: z.int(),
    resamples: z.int(),
  }),
  data: boardDataSchema,
});
type SnapshotInputs = z.infer<typeof snapshotInputsSchema>;

/** The download. It holds no date and no address, so that the same board always gives the same document. */
export interface Snapshot extends SnapshotInputs {
  format: typeof SNAPSHOT_FORMAT;
  version: number;
  id: string;
  /** Of everything but itself and the id. */
  hash: string;
  /** As it was computed then. It lacks any key that the board has gained since. */
  board: Board;
}

/** A file that says that it is a snapshot, with nothing in it checked yet. */
export type UncheckedSnapshot = Record<string, unknown>;
