import { z } from "zod";
import { hashSchema } from "./common";

export const BACKUP_FORMAT = "assay-backup";
/** Each version that was ever released has a fixture in `lib/services/backups/testing`, and must go on opening. */
export const BACKUP_VERSION = 1;

/** A table is cut into parts of about 4 MB, but never within a row. */
export const MAX_PART_BYTES = 200 * 2 ** 20;
export const LOST_BLOBS_NAMED = 100;

const count = z.int().nonnegative();

const keySchema = z.object({
  /** `secret` is ASSAY_SECRET or the one in secrets.json. `master` is one of ASSAY_MASTER_KEYS. */
  kind: z.enum(["secret", "master"]),
  fingerprint: z.string(),
  /** How many stored secrets are encrypted under it. */
  opens: count,
});
export type BackupKey = z.infer<typeof keySchema>;

export const manifestSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.literal(BACKUP_VERSION),
  /** The release of Assay that wrote it. */
  assay: z.string(),
  createdAt: z.iso.datetime(),
  /** The last migration that the database had. */
  migration: z.string(),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  /** The last value that each gave. One that was never used is left out. */
  sequences: z.record(z.string(), z.string().regex(/^-?\d+$/)),
  keys: z.array(keySchema),
  /** Stored secrets that none of those keys opened. */
  unopened: count,
});
export type BackupManifest = z.infer<typeof manifestSchema>;

export const contentsSchema = z.object({
  rows: count,
  blobs: count,
  /** Blobs that the database named, and that the store lacked or held with other bytes. */
  lost: z.object({ count, first: z.array(hashSchema) }),
});
export type BackupContents = z.infer<typeof contentsSchema>;

export interface BackupSummary {
  manifest: BackupManifest;
  contents: BackupContents;
}
