import { hkdfSync } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import type { BackupManifest } from "@/lib/contracts/backup";
import { attemptSecrets, labSecrets, runners, type Db } from "@/lib/db";
import { tryDecrypt } from "../crypto";
import { ownerOfRunner } from "../runners/secrets";
import { ownerOf } from "../secrets/stored";

export interface PortalKeys {
  /** Null where a data folder has none yet. */
  secret: string | null;
  masterKeys: readonly string[];
}

const allOf = ({ secret, masterKeys }: PortalKeys) => [
  ...new Set([...masterKeys, ...(secret ? [secret] : [])]),
];

/** Names a key, and gives nothing of it away. Backups store it, so it must not change. */
const fingerprintOf = (key: string) =>
  Buffer.from(hkdfSync("sha256", key, "assay", "fingerprint", 8)).toString("hex");

/** The database may be older than this code, and lack the later tables. */
async function sealedValues(db: Db, hasTable: (name: string) => boolean) {
  // The local runner gets a new secret at each start.
  const remote = await db
    .select({ id: runners.id, sealed: runners.secret })
    .from(runners)
    .where(and(eq(runners.local, false), isNull(runners.revokedAt)));
  return [
    ...remote.map(({ id, sealed }) => ({ owner: ownerOfRunner(id), sealed })),
    ...(hasTable("lab_secrets") ? await ofLabs(db, labSecrets) : []),
    ...(hasTable("attempt_secrets") ? await ofLabs(db, attemptSecrets) : []),
  ];
}

async function ofLabs(db: Db, table: typeof labSecrets | typeof attemptSecrets) {
  const rows = await db.select({ labId: table.labId, name: table.name, sealed: table.sealed }).from(table);
  return rows.map((row) => ({ owner: ownerOf(row), sealed: row.sealed }));
}

/** The keys that the stored secrets are in fact encrypted under, found by trying each. */
export async function keysInUse(
  db: Db,
  given: PortalKeys,
  hasTable: (name: string) => boolean,
): Promise<Pick<BackupManifest, "keys" | "unopened">> {
  let closed = await sealedValues(db, hasTable);
  const keys: BackupManifest["keys"] = [];
  for (const key of allOf(given)) {
    const before = closed.length;
    closed = closed.filter(
      ({ owner, sealed }) => !tryDecrypt({ secret: key, masterKeys: [] }, owner, sealed),
    );
    const opens = before - closed.length;
    const kind = key === given.secret ? "secret" : "master";
    if (opens > 0) keys.push({ kind, fingerprint: fingerprintOf(key), opens });
  }
  return { keys, unopened: closed.length };
}

/** Whether each key that a backup needs is here. Either setting may hold it. */
export function checkKeys({ keys }: BackupManifest, given: PortalKeys) {
  const here = allOf(given).map(fingerprintOf);
  return keys.map((key) => ({ ...key, present: here.includes(key.fingerprint) }));
}
