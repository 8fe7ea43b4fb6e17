import { drizzle } from "drizzle-orm/postgres-js";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import postgres from "postgres";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import type { Database } from "./database";

/** With no folder of migrations, the database is left as it is. */
export async function openPostgres(url: string, migrationsFolder: string | null): Promise<Database> {
  const client = postgres(url, { onnotice: () => undefined, connect_timeout: 10 });
  try {
    await client`select 1`.catch((cause: unknown) => {
      const reason = messageOf(cause) || "the connection was refused";
      throw new Refusal("unavailable", `Cannot use the database in DATABASE_URL: ${reason}.`, { cause });
    });
    const db = drizzle(client, { casing: "snake_case" });
    // Portals that start together take turns. The lock is held on one connection while others migrate.
    if (migrationsFolder !== null)
      await client.begin(async (holder) => {
        await holder`select pg_advisory_xact_lock(hashtext('migrations'))`;
        await migrate(db, { migrationsFolder });
      });
    return { db, script: (text) => runScript(client, text), close: () => client.end({ timeout: 5 }) };
  } catch (error) {
    await client.end({ timeout: 0 });
    throw error;
  }
}

async function runScript(client: postgres.Sql, text: string): Promise<unknown[]> {
  const result: unknown[] = await client.begin(async (tx) => [...(await tx.unsafe(text))]);
  const last = result.at(-1);
  // Several statements give a list of rows for each.
  return Array.isArray(last) ? (last as unknown[]) : result;
}
