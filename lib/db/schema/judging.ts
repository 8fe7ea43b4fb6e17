import { boolean, index, pgTable, primaryKey } from "drizzle-orm/pg-core";
import { allowanceColumns, callColumns } from "./spending";

/** The graders' calls. They are the benchmark's to pay for, and no part of an entry's cost. */
export const judgeCalls = pgTable("judge_calls", callColumns(), (t) => [
  primaryKey({ columns: [t.attemptId, t.sequence] }),
  index().on(t.runId),
]);

export const judgeAllowances = pgTable(
  "judge_allowances",
  {
    ...allowanceColumns(),
    /** A question went unasked for lack of money. */
    exhausted: boolean().notNull().default(false),
    /** A maintainer has since granted the budget anew, and this no longer counts against it. */
    renewed: boolean().notNull().default(false),
  },
  (t) => [index().on(t.runId)],
);
