import { bigserial, index, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { Flag } from "@/lib/contracts/api/run-rubrics";
import { RUN_STATUSES } from "@/lib/contracts/status";
import { users } from "./accounts";
import { time } from "./columns";
import { runId } from "./results";

const decision = () => ({
  id: bigserial({ mode: "number" }).primaryKey(),
  runId: runId(),
  userId: uuid()
    .notNull()
    .references(() => users.id),
  reason: text().notNull(),
  createdAt: time().notNull(),
});

/** Append-only, by a trigger. A leaf's newest is the one that counts. */
export const leafOverrides = pgTable(
  "leaf_overrides",
  {
    ...decision(),
    path: text().notNull(),
    /** Null gives the leaf back to its judge. */
    grade: integer().$type<0 | 1>(),
  },
  (t) => [index().on(t.runId, t.id)],
);

/** Append-only, by a trigger. */
export const flagRulings = pgTable(
  "flag_rulings",
  {
    ...decision(),
    /** The flag that was confirmed. Null withdraws the ruling before this one. */
    flag: jsonb().$type<Flag>(),
    /** What a withdrawal gives back to the run. */
    statusBefore: text({ enum: RUN_STATUSES }).notNull(),
    detailBefore: text(),
  },
  (t) => [index().on(t.runId, t.id)],
);
