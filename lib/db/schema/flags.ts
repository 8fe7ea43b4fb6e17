import { bigserial, index, integer, jsonb, pgTable, text, unique } from "drizzle-orm/pg-core";
import { type Coverage, type Evidence, FLAG_RAISERS } from "@/lib/contracts/flags";
import { SEVERITIES } from "@/lib/contracts/status";
import { time } from "./columns";
import { runId } from "./results";

/** Append-only, by a trigger. */
export const flags = pgTable(
  "flags",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: runId(),
    detector: text({ enum: FLAG_RAISERS }).notNull(),
    /** What it is about, so that a later scan does not raise again what a person has dismissed. */
    key: text().notNull(),
    severity: text({ enum: SEVERITIES }).notNull(),
    summary: text().notNull(),
    evidence: jsonb().$type<Evidence[]>().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [unique().on(t.runId, t.detector, t.key)],
);

/** Append-only, by a trigger. A run's newest is the one that counts. */
export const scans = pgTable(
  "scans",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: runId(),
    coverage: jsonb().$type<Coverage[]>().notNull(),
    /** The flags that it raised, new or again. */
    flagIds: jsonb().$type<number[]>().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.runId, t.id)],
);

/** Runs that wait for the detectors. Triggers add one as it ends or gets a new grade, so that no path misses it. */
export const pendingScans = pgTable(
  "pending_scans",
  {
    runId: runId().primaryKey(),
    /** Drawn anew with each reason to scan, so that one which arrives during a scan is not lost. */
    ticket: bigserial({ mode: "number" }),
    /** Counted before each scan, so that a run which stops the portal is not tried for ever. */
    tries: integer().notNull().default(0),
    retryAt: time(),
  },
  (t) => [index().on(t.ticket)],
);
