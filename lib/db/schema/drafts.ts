import { bigint, index, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { TaskSpec } from "@/lib/contracts/task";
import { labs, users } from "./accounts";
import { benchmarkId } from "./benchmarks";
import { id, time } from "./columns";
import { corrections } from "./corrections";

/** A task that no board pins yet. Whether it is checked or published follows from its hash and its correction. */
export const taskDrafts = pgTable(
  "task_drafts",
  {
    id: id(),
    benchmarkId: benchmarkId(),
    slug: text().notNull(),
    /** Only a lab's proposal is kept once `discarded`, with no files, so that the lab learns of it. */
    stage: text({ enum: ["proposed", "declined", "draft", "discarded"] }).notNull(),
    hash: text().notNull(),
    /** Its archive. It becomes a bundle, which is kept for good, only once it is checked. */
    blob: text(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    fileCount: integer().notNull(),
    /** Those that are listed. */
    files: jsonb().$type<{ path: string; bytes: number }[]>().notNull(),
    spec: jsonb().$type<TaskSpec>().notNull(),
    instruction: text().notNull(),
    /** The version that was published under its slug when it began. */
    basedOn: text(),
    /** The last one that was proposed to publish it. */
    correctionId: uuid().references(() => corrections.id),
    /** The lab that proposed it, and the member who did. */
    labId: uuid().references(() => labs.id),
    userId: uuid().references(() => users.id),
    note: text(),
    reason: text(),
    createdAt: time().notNull(),
    updatedAt: time().notNull(),
  },
  (t) => [index().on(t.benchmarkId, t.slug), index().on(t.labId), index().on(t.blob)],
);
