import { pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { labId, users } from "./accounts";
import { time } from "./columns";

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
