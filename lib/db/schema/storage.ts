import { bigint, integer, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import { EXPIRING_KINDS } from "@/lib/contracts/retention";
import { id, time } from "./columns";
import { runId } from "./results";

/** One row: where this database's files are. The store's own note has the same id. No backup carries it. */
export const blobStore = pgTable("blob_store", {
  id: id(),
  kind: text({ enum: ["disk", "s3"] }).notNull(),
  place: text().notNull(),
  /** When upkeep last began a collection. */
  collectedAt: time(),
});

/** While one of these lasts, no blob is removed. No backup carries them. */
export const blobHolds = pgTable("blob_holds", {
  id: id(),
  reason: text().notNull(),
  expiresAt: time().notNull(),
});

/** A kind with no row is kept for good. */
export const retentionRules = pgTable("retention_rules", {
  kind: text({ enum: EXPIRING_KINDS }).primaryKey(),
  days: integer().notNull(),
});

/** What a run had, until a retention rule took it. */
export const expiredFiles = pgTable(
  "expired_files",
  {
    runId: runId(),
    kind: text({ enum: EXPIRING_KINDS }).notNull(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    /** The rule as it stood. */
    days: integer().notNull(),
    expiredAt: time().notNull(),
  },
  (t) => [primaryKey({ columns: [t.runId, t.kind] })],
);
