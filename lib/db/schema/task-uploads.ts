import { bigint, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { TaskSpec } from "@/lib/contracts/task";
import { time } from "./columns";

/** A task's bundle between its upload and the push that pins it. Nothing else reads it. */
export const taskUploads = pgTable(
  "task_uploads",
  {
    slug: text().notNull(),
    hash: text().notNull(),
    blob: text().notNull(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    fileCount: integer().notNull(),
    spec: jsonb().$type<TaskSpec>().notNull(),
    instruction: text().notNull(),
    createdAt: time().notNull(),
  },
  (t) => [primaryKey({ columns: [t.hash, t.slug] })],
);
