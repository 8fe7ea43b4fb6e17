import { index, integer, pgTable, text } from "drizzle-orm/pg-core";
import { actOnRun } from "./act-on-run";

/** Append-only, by a trigger. A leaf's newest is the one that counts. */
export const leafOverrides = pgTable(
  "leaf_overrides",
  {
    ...actOnRun(),
    reason: text().notNull(),
    path: text().notNull(),
    /** Null gives the leaf back to its judge. */
    grade: integer().$type<0 | 1>(),
  },
  (t) => [index().on(t.runId, t.id)],
);
