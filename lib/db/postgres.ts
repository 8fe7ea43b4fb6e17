import { drizzle } from "drizzle-orm/postgres-js";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import postgres from "postgres";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import type { Database, Db } from "./database";
import { lockName } from "./lock";
import { firstToBeat, forgetDisconnected, readPeers } from "./peers";
import { hasTable, isBehind } from "./schema-version";

/** The driver's own wait grows to 20 seconds, for which a database that is back would still count as down. */
const RECONNECT_SEC = 0.5;

export function connectPostgres(url: string, { name, max }: { name?: string; max?: number }) {
  const client = postgres(url, {
    onnotice: () => undefined,
    connect_timeout: 10,
    backoff: () => RECONNECT_SEC,
    ...(max && { max }),
  });
  // Set afterwards, as a name in the address would win over an option.
  if (name) client.options.connection.application_name = name;
  return { client, db: drizzle(client, { casing: "snake_case" }) };
}

/** Until the transaction ends, no portal migrates, joins or is restored to. */
export async function lockSchema(transaction: Db): Promise<void> {
  await lockName(transaction, "migrations");
}

/** With no folder of migrations, the database is left as it is. `name` labels its connections. */
export async function openPostgres(
  url: string,
  migrationsFolder: string | null,
  name?: string,
): Promise<Database> {
  const { client, db } = connectPostgres(url, { name });
  try {
    await client`select 1`.catch((cause: unknown) => {
      const reason = messageOf(cause) || "the connection was refused";
      throw new Refusal("unavailable", `Cannot use the database in DATABASE_URL: ${reason}.`, { cause });
    });
    // Portals that start together take turns. The lock is held on one connection while others migrate.
    if (migrationsFolder !== null)
      await db.transaction(async (holder) => {
        await lockSchema(holder);
        if (!(await isBehind(db, migrationsFolder))) return;
        await requireNoPortal(db);
        await migrate(db, { migrationsFolder });
      });
    return { db, script: (text) => runScript(client, text), close: () => client.end({ timeout: 5 }) };
  } catch (error) {
    await client.end({ timeout: 0 });
    throw error;
  }
}

/** Any one of those that run on the database. */
export async function runningPortal(db: Db): Promise<{ name: string } | undefined> {
  if (!(await hasTable(db, "instances"))) return undefined;
  await forgetDisconnected(db);
  return firstToBeat(db, await readPeers(db));
}

/** A migration is not written to suit the version before it. */
async function requireNoPortal(db: Db): Promise<void> {
  const running = await runningPortal(db);
  if (running)
    throw new Refusal(
      "conflict",
      `This version must upgrade the database, but an earlier one is running on it (${running.name}). Stop every portal, then start the new ones. Runs go on meanwhile.`,
    );
}

async function runScript(client: postgres.Sql, text: string): Promise<unknown[]> {
  const result: unknown[] = await client.begin(async (tx) => [...(await tx.unsafe(text))]);
  const last = result.at(-1);
  // Several statements give a list of rows for each.
  return Array.isArray(last) ? (last as unknown[]) : result;
}
