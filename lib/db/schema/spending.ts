import { bigint, boolean, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { Price } from "@/lib/contracts/models";
import { time } from "./columns";
import { attemptId, runId } from "./results";

const nanoUsd = () => bigint({ mode: "number" });

/** What maintainers have priced. It comes before the list that ships with the portal. */
export const prices = pgTable("prices", {
  model: text().primaryKey(),
  price: jsonb().$type<Price>().notNull(),
  note: text(),
  setAt: time().notNull(),
});

export const callColumns = () => ({
  runId: runId(),
  attemptId: attemptId(),
  sequence: integer().notNull(),
  model: text().notNull(),
  input: integer().notNull(),
  cacheRead: integer().notNull(),
  cacheWrite: integer().notNull(),
  cacheWriteHour: integer().notNull(),
  output: integer().notNull(),
  reasoning: integer().notNull(),
  costNanoUsd: nanoUsd().notNull(),
  estimated: boolean().notNull(),
  createdAt: time().notNull(),
});

export const modelCalls = pgTable("model_calls", callColumns(), (t) => [
  primaryKey({ columns: [t.attemptId, t.sequence] }),
  index().on(t.runId),
]);

export const allowanceColumns = () => ({
  attemptId: attemptId().primaryKey(),
  runId: runId(),
  grantedNanoUsd: nanoUsd().notNull().default(0),
  /** The sum of its model calls. */
  meteredNanoUsd: nanoUsd().notNull().default(0),
  /** What its runner said that it spent, once it would spend no more. */
  settledNanoUsd: nanoUsd(),
});

/** An attempt's money. It is changed only under its run's lock. */
export const allowances = pgTable("allowances", allowanceColumns(), (t) => [index().on(t.runId)]);
