import { bigint, bigserial, doublePrecision, index, pgTable, text, unique } from "drizzle-orm/pg-core";
import { ARTIFACT_KINDS } from "@/lib/contracts/resume";
import { time } from "./columns";
import { attemptId, runId } from "./results";

/** Bundles in a workspace's format. Of each kind, a run's newest is the one that counts. */
export const artifacts = pgTable(
  "artifacts",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    runId: runId(),
    attemptId: attemptId(),
    kind: text({ enum: ARTIFACT_KINDS }).notNull(),
    hash: text().notNull(),
    blob: text().notNull(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    /** For a checkpoint: the hash of the logs that go with it, and the time that the agent had used. */
    logsHash: text(),
    usedSec: doublePrecision(),
    createdAt: time().notNull(),
  },
  (t) => [unique().on(t.runId, t.kind, t.hash), index().on(t.hash), index().on(t.blob)],
);
