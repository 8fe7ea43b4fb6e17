import { sql } from "drizzle-orm";
import { bigserial, index, integer, pgTable, primaryKey, text, uuid } from "drizzle-orm/pg-core";
import { time } from "./columns";
import { attemptId } from "./results";
import { runnerId } from "./runners";

/** A message to a runner. `body` holds the exact text that each delivery signs afresh. */
export const messages = pgTable(
  "messages",
  {
    id: text().primaryKey(),
    runnerId: runnerId(),
    attemptId: attemptId(),
    type: text({ enum: ["run.requested", "run.cancelled"] }).notNull(),
    body: text().notNull(),
    createdAt: time().notNull(),
    deliveredAt: time(),
  },
  (t) => [
    index().on(t.attemptId),
    index().on(t.createdAt),
    index("messages_undelivered")
      .on(t.runnerId)
      .where(sql`${t.deliveredAt} is null`),
  ],
);

/** One try at delivering a message. */
export const deliveries = pgTable(
  "deliveries",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    messageId: text()
      .notNull()
      .references(() => messages.id),
    status: integer(),
    error: text(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.messageId)],
);

/** Each id that a runner has signed, and what became of it. This is what makes a replay change nothing. */
export const receipts = pgTable(
  "receipts",
  {
    runnerId: runnerId(),
    messageId: text().notNull(),
    type: text().notNull(),
    /** As the message named it: it may not exist. */
    attemptId: uuid(),
    refusal: text(),
    createdAt: time().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.runnerId, t.messageId] }),
    index().on(t.attemptId),
    index().on(t.createdAt),
  ],
);
