import { index, integer, jsonb, pgTable, primaryKey, serial, text, unique } from "drizzle-orm/pg-core";
import type { Account } from "@/lib/contracts/api/trajectories";
import { type PartLabel, STEP_SOURCES, type StepFacts, type StepLink } from "@/lib/contracts/atif";
import { runId } from "./results";

/** One account of a run: the gateway's, or the file that its agent left in one attempt. */
export const trajectories = pgTable(
  "trajectories",
  {
    id: serial().primaryKey(),
    runId: runId(),
    account: text().notNull(),
    summary: jsonb().$type<Account>().notNull(),
    /** How many bytes of each attempt's journal are stored, by the attempt's number. */
    received: jsonb().$type<Record<string, number>>().notNull(),
  },
  (t) => [unique().on(t.runId, t.account)],
);

// These two have no foreign keys: checking one for each row would take longer than storing the row.
export const trajectorySteps = pgTable(
  "trajectory_steps",
  {
    trajectoryId: integer().notNull(),
    /** From 1, with no gaps, in the order of arrival. */
    number: integer().notNull(),
    attempt: integer().notNull(),
    /** Its place in the attempt's journal. */
    sequence: integer().notNull(),
    conversation: integer().notNull(),
    source: text({ enum: STEP_SOURCES }).notNull(),
    tools: jsonb().$type<string[]>().notNull(),
    link: jsonb().$type<StepLink>(),
    facts: jsonb().$type<StepFacts>().notNull(),
  },
  (t) => [
    primaryKey({ name: "trajectory_steps_pk", columns: [t.trajectoryId, t.number] }),
    index("trajectory_steps_by_sequence").on(t.trajectoryId, t.attempt, t.sequence),
  ],
);

export const trajectoryTexts = pgTable(
  "trajectory_texts",
  {
    trajectoryId: integer().notNull(),
    step: integer().notNull(),
    part: integer().notNull(),
    piece: integer().notNull(),
    /** Only on a part's first piece. */
    label: jsonb().$type<PartLabel & { chars: number }>(),
    text: text().notNull(),
  },
  (t) => [primaryKey({ name: "trajectory_texts_pk", columns: [t.trajectoryId, t.step, t.part, t.piece] })],
);
