import { sql } from "drizzle-orm";
import { bigserial, index, integer, pgTable, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { NOTICE_KINDS } from "@/lib/contracts/notices";
import { users } from "./accounts";
import { time } from "./columns";
import { taskDrafts } from "./drafts";
import { runs, submissions } from "./results";

/** Something that one person is to be told by e-mail. */
export const notices = pgTable(
  "notices",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    kind: text({ enum: NOTICE_KINDS }).notNull(),
    /** Null for news of a proposed task. */
    submissionId: uuid().references(() => submissions.id),
    draftId: uuid().references(() => taskDrafts.id, { onDelete: "cascade" }),
    /** Null for news of the whole submission. */
    runId: uuid().references(() => runs.id),
    tries: integer().notNull().default(0),
    createdAt: time().notNull(),
    /** Null once it is sent or given up. */
    dueAt: time(),
    sentAt: time(),
  },
  (t) => [
    uniqueIndex("notices_waiting")
      .on(t.userId, t.kind, sql`coalesce(${t.runId}, ${t.submissionId}, ${t.draftId})`)
      .where(sql`${t.dueAt} is not null`),
    index().on(t.userId, t.sentAt),
  ],
);
