import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { ownPath } from "@/lib/server/root";
import * as schema from "./schema";
import { readMigrations } from "./transfer/migrations";

// drizzle-kit's ES module build cannot load its own dependencies.
const { generateDrizzleJson, generateMigration } = createRequire(import.meta.url)("drizzle-kit/api");

test("the migrations end at the schema: run `npm run db:generate` if this fails", async () => {
  const latest = readdirSync(ownPath("drizzle", "meta"))
    .filter((name) => name.endsWith("_snapshot.json"))
    .sort()
    .at(-1);
  const snapshot = JSON.parse(readFileSync(ownPath("drizzle", "meta", latest), "utf8"));
  expect(
    await generateMigration(snapshot, generateDrizzleJson(schema, snapshot.id, undefined, "snake_case")),
  ).toEqual([]);
});

/** Each one's name, time and hash. Add a line at a release, and never change one. */
const RELEASED = [
  "0000_foundation 1798190720577 2048a86ef63d",
  "0001_append_only 1798190722297 19333c7bcb43",
  "0002_outside_results 1798216095308 77982aa765ac",
  "0003_catalog_loads 1798216779102 2195475faf76",
  "0004_changes 1798216990178 a56ba0dcc2a3",
  "0005_snapshots_append_only 1798217178891 4e059ad835bd",
  "0006_long_runs 1798231753534 aa7e8f430931",
  "0007_graders 1798279911923 3fa3df8ad59f",
  "0008_curation 1798702309357 403d2f98d478",
  "0009_proposal_notices 1798706966476 815aae8c8521",
  "0010_storage 1798709871314 99b7e7e70a15",
  "0011_schedulers 1798710136260 db196d4bdd4a",
  "0012_instances 1798710783455 00a4433b88f7",
  "0013_unusual_runs 1798712440893 10dd681d3b4a",
];

test("released migrations stay as they were, since a backup is restored by replaying them", () => {
  const migrations = readMigrations(ownPath("drizzle"));
  const lines = migrations.map(
    ({ name, folderMillis, hash }) => `${name} ${folderMillis} ${hash.slice(0, 12)}`,
  );
  expect(lines.slice(0, RELEASED.length)).toEqual(RELEASED);
  // A database knows how far it has come only by the latest time.
  const times = migrations.map(({ folderMillis }) => folderMillis);
  expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
});
