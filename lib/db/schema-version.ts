import { readFileSync } from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/contracts/errors";
import { type Db } from "./database";
import { scalarOf } from "./raw";

export const hasTable = async (db: Db, name: string) =>
  (await scalarOf(db, `to_regclass('${name}')`)) !== null;

/** Whether the database has migrations still to be applied. One that a later version has migrated is refused. */
export async function isBehind(db: Db, migrationsFolder: string): Promise<boolean> {
  const table = "drizzle.__drizzle_migrations";
  if (!(await hasTable(db, table))) return true;
  const applied = Number(await scalarOf(db, `select max(created_at) from ${table}`));
  const journal = readFileSync(path.join(migrationsFolder, "meta", "_journal.json"), "utf8");
  const known = Math.max(
    ...(JSON.parse(journal) as { entries: { when: number }[] }).entries.map(({ when }) => when),
  );
  if (applied <= known) return applied < known;
  throw new Refusal(
    "conflict",
    "A later version of Assay has upgraded this database, and this one would damage it. Run that version, or restore a backup from before the upgrade.",
  );
}
