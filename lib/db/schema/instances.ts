import { jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import { id, time } from "./columns";

/** What portals on one database must agree on. Keys appear only as fingerprints. */
export interface Terms {
  secret: string;
  /** The first encrypts, and any decrypts. */
  masterKeys: string[];
  /** The bucket and prefix, or null for the portal's own data folder. */
  store: string | null;
  /** Tells one data folder from another. */
  folder: string;
}

/**
 * The portals that are running on a PostgreSQL database. No backup carries them. A later version reads `id`, `name`
 * and `beat` before it migrates, so those stay as they are.
 */
export const instances = pgTable("instances", {
  id: id(),
  name: text().notNull(),
  terms: jsonb().$type<Terms>().notNull(),
  /** Its portal changes it every few seconds. It is no time, so the machines' clocks play no part. */
  beat: uuid().notNull(),
  startedAt: time().notNull(),
});
