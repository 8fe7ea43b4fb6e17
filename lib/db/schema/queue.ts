import { boolean, doublePrecision, integer, pgTable } from "drizzle-orm/pg-core";
import { labId } from "./accounts";

/** Where a lab's latest run lay on the queue's own scale of time. See `lib/services/queue/order.ts`. */
export const turns = pgTable("turns", {
  labId: labId().primaryKey(),
  start: doublePrecision().notNull(),
  end: doublePrecision().notNull(),
});

/** At most one row, once a maintainer has changed the default. */
export const defaultQuota = pgTable("default_quota", {
  single: boolean().primaryKey().default(true),
  hours: integer().notNull(),
});
