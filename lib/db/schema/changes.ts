import { bigint, bigserial, index, pgTable, text, uuid } from "drizzle-orm/pg-core";

/**
 * Written only by triggers. A subject's version is the sum of its rows, so it rises with each commit that
 * touches it, in whatever order they land. It has several rows where writers overlapped, as none waits for another.
 */
export const changes = pgTable(
  "changes",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    /** `portal` is what any board may show: benchmarks, their tasks and tracks, and labs' names. */
    scope: text({ enum: ["portal", "benchmark", "entry"] }).notNull(),
    /** The nil UUID for the portal. */
    subject: uuid().notNull(),
    count: bigint({ mode: "number" }).notNull(),
  },
  (t) => [index().on(t.scope, t.subject)],
);
