import { bigserial, index, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { Finding, FindingKind } from "@/lib/contracts/findings";
import { time } from "./columns";
import { attemptId, runId } from "./results";

/** Append-only, by a trigger. */
export const findings = pgTable(
  "findings",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: runId(),
    attemptId: attemptId(),
    kind: text().$type<FindingKind>().notNull(),
    key: text().notNull(),
    finding: jsonb().$type<Finding>().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.runId, t.kind, t.key, t.id)],
);
