import { existsSync } from "node:fs";
import path from "node:path";
import type { Database } from "@/lib/db";
import { openPglite } from "@/lib/db/pglite";
import { openPostgres } from "@/lib/db/postgres";
import type { PortalSettings } from "@/lib/env";
import { ownPath } from "./root";

type Place = Pick<PortalSettings, "dataDir" | "databaseUrl">;

const embeddedFolder = (dataDir: string) => path.join(dataDir, "db");

/** Whether these settings lead to a database, without making one. */
export const hasDatabase = ({ dataDir, databaseUrl }: Place) =>
  databaseUrl !== null || existsSync(embeddedFolder(dataDir));

export function openDatabase(
  { dataDir, databaseUrl }: Place,
  { migrate, connectionName }: { migrate: boolean; connectionName?: string | undefined },
): Promise<Database> {
  const migrations = migrate ? ownPath("drizzle") : null;
  return databaseUrl
    ? openPostgres(databaseUrl, migrations, connectionName)
    : openPglite(embeddedFolder(dataDir), migrations);
}
