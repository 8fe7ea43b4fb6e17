import {
  bigserial,
  doublePrecision,
  index,
  integer,
  jsonb,
  pgTable,
  text,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import { OUTSIDE_STATUSES, RESULT_FORMATS } from "@/lib/contracts/results";
import type { RawResults, TestResult } from "@/lib/scoring";
import { labId, users } from "./accounts";
import { benchmarkId, tasks } from "./benchmarks";
import { id, time } from "./columns";
import { entries } from "./results";

/** One upload that added runs. */
export const imports = pgTable("imports", {
  id: id(),
  benchmarkId: benchmarkId(),
  labId: labId(),
  userId: uuid()
    .notNull()
    .references(() => users.id),
  format: text({ enum: RESULT_FORMATS }).notNull(),
  runs: integer().notNull(),
  createdAt: time().notNull(),
});

/** A run made elsewhere, imported or published. It belongs to a task, as it ran on none of our versions. */
export const outsideRuns = pgTable(
  "outside_runs",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    entryId: uuid()
      .notNull()
      .references(() => entries.id),
    /** Null for one from the catalog. */
    importId: uuid().references(() => imports.id),
    taskId: uuid()
      .notNull()
      .references(() => tasks.id),
    /** What its source calls it. */
    key: text().notNull(),
    status: text({ enum: OUTSIDE_STATUSES }).notNull(),
    results: jsonb().$type<RawResults>().notNull(),
    measures: jsonb().$type<Record<string, number>>(),
    tests: jsonb().$type<TestResult[]>(),
    costUsd: doublePrecision(),
    hours: doublePrecision(),
    createdAt: time().notNull(),
  },
  (t) => [unique().on(t.entryId, t.taskId, t.key), index().on(t.entryId, t.id)],
);
