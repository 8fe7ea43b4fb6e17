import { index, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { labId, users } from "./accounts";
import { id, time } from "./columns";
import { attemptId } from "./results";

export const labSecrets = pgTable(
  "lab_secrets",
  {
    labId: labId(),
    name: text().notNull(),
    /** Encrypted, and bound to its lab and name. */
    sealed: text().notNull(),
    setBy: uuid()
      .notNull()
      .references(() => users.id),
    setAt: time().notNull(),
    /** When a runner was last given it. */
    usedAt: time(),
  },
  (t) => [primaryKey({ columns: [t.labId, t.name] })],
);

/** The variables that a live attempt was given, encrypted alike. A trigger deletes them when it ends. */
export const attemptSecrets = pgTable(
  "attempt_secrets",
  { id: id(), attemptId: attemptId(), labId: labId(), name: text().notNull(), sealed: text().notNull() },
  (t) => [index().on(t.attemptId)],
);
