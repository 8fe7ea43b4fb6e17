import { sql } from "drizzle-orm";
import { bigserial, boolean, index, pgTable, text, uniqueIndex, uuid } from "drizzle-orm/pg-core";
import { users } from "./accounts";
import { id, time } from "./columns";
import { entries } from "./results";

const entryId = () =>
  uuid()
    .notNull()
    .references(() => entries.id);

/** An entry is off the board while it has one that has not ended. The row outlives its return, as the marker. */
export const withdrawals = pgTable(
  "withdrawals",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    entryId: entryId(),
    /** By a maintainer from outside its lab. Then the lab cannot bring it back. */
    byMaintainer: boolean().notNull(),
    /** Whether the entry was public then. If not, the marker stays off the board's page. */
    wasPublic: boolean().notNull(),
    reason: text(),
    createdAt: time().notNull(),
    returnedAt: time(),
  },
  (t) => [
    index().on(t.entryId),
    uniqueIndex("withdrawals_one_open")
      .on(t.entryId)
      .where(sql`${t.returnedAt} is null`),
  ],
);

/** Shows its holder of one entry what everyone will see once that is public. */
export const reviewLinks = pgTable(
  "review_links",
  {
    id: id(),
    entryId: entryId(),
    tokenHash: text().notNull().unique(),
    label: text().notNull(),
    /** It withholds the lab's name, for a double-blind review. */
    anonymous: boolean().notNull(),
    userId: uuid()
      .notNull()
      .references(() => users.id),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.entryId)],
);
