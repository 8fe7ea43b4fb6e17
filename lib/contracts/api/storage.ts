import { z } from "zod";
import { hashSchema, timeSchema } from "../common";
import { EXPIRING_KINDS, KIND_NAMES, MAX_RETENTION_DAYS, type StoredKind } from "../retention";
import type { Endpoint } from "./endpoint";

const amountSchema = z.object({ files: z.int(), bytes: z.int() });
export type Amount = z.infer<typeof amountSchema>;

const error = `must be a whole number of days from 1 to ${MAX_RETENTION_DAYS}`;
export const retentionDaysSchema = z.int({ error }).min(1, error).max(MAX_RETENTION_DAYS, error);

const retentionChangeSchema = z.partialRecord(z.enum(EXPIRING_KINDS), retentionDaysSchema.nullable());
export type RetentionChange = z.infer<typeof retentionChangeSchema>;

const storageSchema = z.object({
  store: z.object({ kind: z.enum(["disk", "s3"]), place: z.string() }),
  kinds: z.array(
    amountSchema.extend({
      kind: z.enum(Object.keys(KIND_NAMES) as StoredKind[]),
      /** Null where they are kept for good. */
      days: z.int().nullable(),
      /** What the rule would take now. */
      due: amountSchema,
    }),
  ),
  /** Why nothing is being removed just now, such as a backup. */
  heldFor: z.string().nullable(),
  /** When upkeep last began a collection. */
  collectedAt: timeSchema.nullable(),
});
export type StorageView = z.infer<typeof storageSchema>;

const collectSchema = z.strictObject({
  dryRun: z.boolean(),
  /** Also remove unnamed files that were in the store before this database had it. */
  inherited: z.boolean().default(false),
  /** The `next` of the step before. */
  after: z.union([hashSchema, z.literal("")]).default(""),
});
export type CollectStep = z.infer<typeof collectSchema>;

const collectionSchema = z.object({
  /** Runs' files that retention rules took. */
  expired: amountSchema,
  /** Files that nothing named. */
  removed: amountSchema,
  /** Unnamed, and left: too new to be sure of. */
  recent: amountSchema,
  /** Unnamed, and left: they may be another database's. */
  inherited: amountSchema,
  abortedUploads: z.int(),
  /** Named by the database, and not in the store. */
  missing: z.array(z.string()),
  /** Null once all is done. */
  next: z.string().nullable(),
});
export type Collection = z.infer<typeof collectionSchema>;

export const storageEndpoints = {
  getStorage: {
    method: "GET",
    path: "/storage",
    summary: "Where files are kept, how much of each kind, and for how long",
    access: "maintainer",
    response: storageSchema,
  },
  changeRetention: {
    method: "PATCH",
    path: "/storage",
    summary:
      "Set how many days each kind of file outlives its run, if nothing needs it. Null keeps it for good",
    access: "maintainer",
    body: z.strictObject({ days: retentionChangeSchema }),
    response: storageSchema,
  },
  collectStorage: {
    method: "POST",
    path: "/storage/collect",
    summary: "One step of removing expired and unnamed files. Ask again with `after` until `next` is null",
    access: "maintainer",
    body: collectSchema,
    response: collectionSchema,
  },
} as const satisfies Record<string, Endpoint>;
