import { bigserial, boolean, index, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { users } from "./accounts";
import { time } from "./columns";

/** Append-only, by a trigger. */
export const auditLog = pgTable(
  "audit_log",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    /** Null for what the portal did itself. */
    userId: uuid().references(() => users.id),
    /** Whether they acted with a maintainer's powers. Null where that was not recorded. */
    asMaintainer: boolean(),
    action: text().notNull(),
    subject: text().notNull(),
    detail: jsonb().$type<Record<string, unknown>>().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.action, t.id)],
);

export const rateLimits = pgTable("rate_limits", {
  key: text().primaryKey(),
  count: integer().notNull(),
  resetsAt: time().notNull(),
});

/** Things that an installation does once. */
export const milestones = pgTable("milestones", {
  name: text().primaryKey(),
  reachedAt: time().notNull(),
});
