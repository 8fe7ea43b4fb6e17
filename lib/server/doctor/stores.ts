import path from "node:path";
import { isNull } from "drizzle-orm";
import type { Workroom } from "@/lib/blobs";
import { check, type Diagnosis, fine, problem, type HealthVerdict, warning } from "@/lib/contracts/doctor";
import { type Db, instances, labSecrets, only, runners } from "@/lib/db";
import { isConnected } from "@/lib/db/peers";
import { openPostgres } from "@/lib/db/postgres";
import { queryRaw } from "@/lib/db/raw";
import { lastMigrated, readMigrations } from "@/lib/db/transfer/migrations";
import type { PortalSettings } from "@/lib/env";
import { tryDecrypt } from "@/lib/services/crypto";
import { disagreements, termsOf } from "@/lib/services/instances/terms";
import { ownerOf } from "@/lib/services/secrets/stored";
import { wrongStore } from "@/lib/services/storage/owner";
import { Closers } from "../closers";
import { storedSecret, storedSecrets } from "../data-folder";
import { ownPath } from "../root";

const OLDEST_TESTED = 15;

async function lookAtServer(db: Db): Promise<HealthVerdict[]> {
  const ask = async (name: string) =>
    (only(await queryRaw(db, "select current_setting($1) as value", [name])) as { value: string }).value;
  const major = parseInt(await ask("server_version"));
  const verdicts = [
    major < OLDEST_TESTED
      ? warning(`PostgreSQL ${major} answers, but has never been tried.`, `Use ${OLDEST_TESTED} or later.`)
      : fine(`PostgreSQL ${major} answers.`),
  ];
  if ((await ask("transaction_read_only")) === "on")
    verdicts.push(problem("The database is read-only.", "Point DATABASE_URL at the primary server."));
  if ((await ask("server_encoding")) !== "UTF8")
    verdicts.push(
      problem("The database is not in UTF-8.", "Use one made with `createdb -E UTF8 -T template0`."),
    );
  for (const name of ["fsync", "synchronous_commit"]) {
    if ((await ask(name)) === "off")
      verdicts.push(warning(`${name} is off, so a crash can lose what was acknowledged.`, "Turn it on."));
  }
  return verdicts;
}

async function lookAtSchema(db: Db): Promise<{ current: boolean; verdict: HealthVerdict }> {
  const last = await lastMigrated(db);
  const known = readMigrations(ownPath("drizzle")).map(({ folderMillis }) => folderMillis);
  const pending = known.filter((time) => time > (last ?? 0)).length;
  const current = last === known.at(-1);
  if (current) return { current, verdict: fine("Its tables are this version's.") };
  if (last === null) return { current, verdict: fine("It is empty. The first start makes the tables.") };
  const verdict =
    pending === 0
      ? problem("A newer Assay has migrated it.", "Upgrade this one.")
      : warning(
          `The next start will migrate it, for good (${pending} steps).`,
          "Make a backup first, and stop every portal.",
        );
  return { current, verdict };
}

async function lookAtKeys(db: Db, { secret, masterKeys, dataDir }: PortalSettings): Promise<HealthVerdict> {
  const keys = { masterKeys, secret: secret ?? storedSecret(dataDir) ?? "" };
  const stored = [
    ...(await db.select().from(labSecrets)).map((row) => [ownerOf(row), row.sealed] as const),
    ...(await db.select().from(runners).where(isNull(runners.revokedAt))).map(
      (runner) => [`runner ${runner.id}`, runner.secret] as const,
    ),
  ];
  const shut = stored.filter(([owner, sealed]) => !tryDecrypt(keys, owner, sealed)).length;
  if (shut === 0) return fine(`The keys open every stored secret (${stored.length}).`);
  return problem(
    `No key opens ${shut} of the ${stored.length} stored secrets.`,
    "Put back the ASSAY_SECRET or the ASSAY_MASTER_KEYS that they were stored under.",
  );
}

async function lookAtPeers(db: Db, settings: PortalSettings): Promise<HealthVerdict[]> {
  const own = storedSecrets(settings.dataDir);
  const terms = termsOf({
    ...settings,
    secret: settings.secret ?? own?.secret ?? "",
    folder: own?.localRunnerId ?? "",
  });
  const running = await db.select().from(instances).where(isConnected);
  return running
    .filter((peer) => peer.terms.folder !== terms.folder)
    .map((peer) => {
      const reasons = disagreements(terms, peer.terms);
      return reasons.length === 0
        ? fine(`It can run beside ${peer.name}.`)
        : problem(`It cannot run beside ${peer.name}.`, reasons.join(" "));
    });
}

/** It opens neither the embedded database nor the blobs' folder, as opening either one writes to it. */
export async function checkStores(settings: PortalSettings): Promise<Diagnosis[]> {
  const { databaseUrl, s3, dataDir } = settings;
  const closers = new Closers();
  const opened: { db?: Db } = {};

  const database = await check("database", async () => {
    if (!databaseUrl) return fine(`It is embedded, in ${path.join(dataDir, "db")}.`);
    const database = await openPostgres(databaseUrl, null);
    closers.add(() => database.close());
    const { current, verdict } = await lookAtSchema(database.db);
    if (current) opened.db = database.db;
    return [...(await lookAtServer(database.db)), verdict];
  });
  const { db } = opened;
  const store = await check("blob store", async () => {
    if (!s3) return fine(`It is ${path.join(dataDir, "blobs")}.`);
    // Nothing is uploaded, so it needs no folder.
    const blobs = await (await import("@/lib/blobs/s3")).openS3Blobs(s3, {} as Workroom);
    closers.add(() => blobs.close());
    const wrong = db && (await wrongStore({ db, blobs }));
    return wrong ? problem(wrong) : fine(`${blobs.place} can be read.`);
  });
  const keys = await check("keys", () => (db ? lookAtKeys(db, settings) : []));
  const peers = await check("other portals", () => (db ? lookAtPeers(db, settings) : []));
  await closers.close();
  return [...database, ...store, ...keys, ...peers];
}
