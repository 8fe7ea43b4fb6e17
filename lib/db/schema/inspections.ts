import { doublePrecision, index, integer, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { labId } from "./accounts";
import { benchmarkId } from "./benchmarks";
import { time } from "./columns";
import { runId, runs } from "./results";

const terms = () => ({ model: text().notNull(), budgetUsd: doublePrecision().notNull(), labId: labId() });

export const inspectors = pgTable("inspectors", {
  benchmarkId: benchmarkId().primaryKey(),
  ...terms(),
  perDay: integer().notNull(),
  /** Runs that are graded after this are inspected unasked. Null if none is. */
  automaticSince: time(),
});

/** It keeps the terms that it was asked on. The answer is its trial's finding. */
export const inspections = pgTable(
  "inspections",
  {
    trialId: uuid()
      .primaryKey()
      .references(() => runs.id),
    runId: runId(),
    benchmarkId: benchmarkId(),
    ...terms(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.runId), index().on(t.benchmarkId, t.createdAt)],
);
