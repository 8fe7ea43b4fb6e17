import { sql } from "drizzle-orm";
import type { Db } from "./database";

/** Takes a lock on a name, over all portals, until the transaction ends. Those who share it do not wait for each other. */
export async function lockName(transaction: Db, name: string, { shared = false } = {}): Promise<void> {
  const lock = shared ? sql`pg_advisory_xact_lock_shared` : sql`pg_advisory_xact_lock`;
  await transaction.execute(sql`select ${lock}(hashtext(${name}))`);
}
