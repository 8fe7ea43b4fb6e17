import { index, integer, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { Flag } from "@/lib/contracts/api/run-rubrics";
import { RUN_STATUSES } from "@/lib/contracts/status";
import { actOnRun } from "./act-on-run";

const decision = () => ({ ...actOnRun(), reason: text().notNull() });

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

/** Every disqualification and reinstatement. One made on a disqualified run reinstates it. Append-only, by a trigger. */
export const flagRulings = pgTable(
  "flag_rulings",
  {
    ...decision(),
    /** The rubric monitor's flag, for a ruling that was made on one. */
    flag: jsonb().$type<Flag>(),
    /** What a reinstatement gives back to the run. */
    statusBefore: text({ enum: RUN_STATUSES }).notNull(),
    detailBefore: text(),
  },
  (t) => [index().on(t.runId, t.id)],
);
