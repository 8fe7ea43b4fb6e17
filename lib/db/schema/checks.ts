import { sql } from "drizzle-orm";
import { bigserial, index, jsonb, pgTable, primaryKey, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { CHECK_STATES, type CheckItem, PROBES } from "@/lib/contracts/api/checks";
import { editionId, taskVersionId } from "./benchmarks";
import { id, time } from "./columns";
import { runs } from "./results";

/** A version's newest is the one that counts. */
export const taskChecks = pgTable(
  "task_checks",
  {
    id: id(),
    position: bigserial({ mode: "number" }),
    taskVersionId: taskVersionId(),
    /** The one that its trials run on. */
    editionId: editionId(),
    state: text({ enum: CHECK_STATES }).notNull(),
    /** Null while it runs. From then on they stand, whatever becomes of its runs. */
    items: jsonb().$type<CheckItem[]>(),
    startedAt: time().notNull(),
    finishedAt: time(),
  },
  (t) => [
    index().on(t.taskVersionId, t.position),
    uniqueIndex("task_checks_running")
      .on(t.taskVersionId)
      .where(sql`${t.state} = 'running'`),
  ],
);

export const checkRuns = pgTable(
  "check_runs",
  {
    checkId: uuid()
      .notNull()
      .references(() => taskChecks.id),
    probe: text({ enum: PROBES }).notNull(),
    runId: uuid()
      .notNull()
      .references(() => runs.id),
  },
  (t) => [primaryKey({ columns: [t.checkId, t.probe] })],
);
