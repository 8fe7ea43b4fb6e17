import { bigint, index, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { users } from "./accounts";
import { benchmarkId } from "./benchmarks";
import { time } from "./columns";

/** A board as it stood, kept for good with all that it was computed from. */
export const snapshots = pgTable(
  "snapshots",
  {
    /** Taken from the hash of its content, so that its address vouches for it. */
    id: text().primaryKey(),
    benchmarkId: benchmarkId(),
    userId: uuid().references(() => users.id),
    /** What a list shows without opening the file. */
    summary: jsonb()
      .$type<{ stat: string; interval: string; track: string | null; entries: number }>()
      .notNull(),
    blob: text().notNull(),
    archiveBytes: bigint({ mode: "number" }).notNull(),
    createdAt: time().notNull(),
  },
  (t) => [index().on(t.benchmarkId, t.createdAt), index().on(t.blob)],
);
