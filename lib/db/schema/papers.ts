import { sql } from "drizzle-orm";
import { bigint, bigserial, check, index, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { AuditFlag, ImportedPaper } from "@/lib/contracts/papers";
import { users } from "./accounts";
import { time } from "./columns";
import { outsideRuns } from "./outside";
import { entries, runs } from "./results";

const outsideRunId = () => bigint({ mode: "number" }).references(() => outsideRuns.id);

/** Apart from its run, so that a board never reads it. */
export const outsidePapers = pgTable("outside_papers", {
  outsideRunId: outsideRunId().primaryKey(),
  paper: jsonb().$type<ImportedPaper>().notNull(),
  bytes: integer().notNull(),
});

/** Append-only, by a trigger. A paper's newest is the one that counts. */
export const paperAudits = pgTable(
  "paper_audits",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    entryId: uuid()
      .notNull()
      .references(() => entries.id),
    runId: uuid().references(() => runs.id),
    outsideRunId: outsideRunId(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    flags: jsonb().$type<AuditFlag[]>().notNull(),
    note: text().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [
    index().on(t.entryId, t.id),
    check("paper_audits_one_run", sql`num_nonnulls(${t.runId}, ${t.outsideRunId}) = 1`),
  ],
);
