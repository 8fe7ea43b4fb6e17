import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gunzipSync, gzipSync } from "node:zlib";
import { eq, sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { BACKUP_VERSION } from "@/lib/contracts/backup";
import { auditLog, blobHolds, grades, labSecrets, runs, snapshots } from "@/lib/db";
import { rowsOf } from "@/lib/db/raw";
import { portalSettings } from "@/lib/env";
import { sha256 } from "@/lib/formats/signature";
import { backUpStopped, checkBackup, restoreInto } from "@/lib/server/backups";
import { Closers } from "@/lib/server/closers";
import { dispatch } from "../attempts/dispatch";
import { openSecrets } from "../secrets/stored";
import { ownedSince } from "../storage/owner";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { dumpTables, testDatabaseUrl } from "../testing/database";
import { usePortal } from "../testing/portal";
import { until } from "../testing/until";
import { setAdminToken } from "../tokens/set-admin-token";
import { createBackup } from "./create";
import { NOT_CARRIED } from "./installation";
import { fillPortal, LAB_KEY, ODD_TEXT, served } from "./testing/scene";
import { bytesOf, emptyInstallation, filesIn, repacked, serveFrom } from "./testing/target";

const portal = usePortal();
const name = "b.tar";

/** Never remake one. Format 1's is of `fillPortal`'s scene, from the release that ended at migration 0009. */
const stored = (version) => readFileSync(path.join(import.meta.dirname, "testing", `format-${version}.tar`));
const STORED_SECRET = "the secret of the stored backups, which guards nothing";

const check = (backup, env = {}) =>
  checkBackup(portalSettings({ ASSAY_DATA_DIR: "/no/such/folder", ...env }), bytesOf(backup)(), name);
const named = (files, start) => [...files.keys()].find((file) => file.includes(start));
const amend = (file, change) => (files) =>
  files.set(file, JSON.stringify({ ...JSON.parse(files.get(file)), ...change }));

/** What the drivers cannot show: the text of each value, and the triggers and keys. */
const exactly = (db) =>
  rowsOf(
    db,
    sql`select (select array_agg(detail::text || subject order by id) from audit_log where action = 'odd.value')::text,
      (select array_agg(tgrelid::regclass || tgname || tgenabled::text order by tgrelid::regclass::text collate "C", tgname)
        from pg_trigger where not tgisinternal)::text as triggers,
      (select array_agg(conname order by conname) from pg_constraint
        where contype = 'f' and convalidated and connamespace = 'public'::regnamespace)::text as keys`,
  );

test(
  "a restored portal serves the same bytes, keeps its rules, and goes on with a run that was in flight",
  { tags: ["long"] },
  async () => {
    const scene = await fillPortal(portal);
    const { runner, flying } = scene;
    // Some are too long to be fetched with others, and together they fill more than one part.
    await portal.ctx.db.execute(sql`insert into audit_log (action, subject, detail, created_at)
    select 'odd.value', ${ODD_TEXT} || repeat('x', case when n % 100 = 0 then 900000 else 0 end),
      (case when n = 1 then 'null' else '[1.10, 12345678901234567890123]' end)::jsonb, now()
    from generate_series(1, 600) n`);
    const backup = await ok(portal.maintainer.post("/backups"));
    expect([...(await filesIn(backup)).keys()].filter((file) => /-audit_log\//.test(file))).toHaveLength(2);
    const changed = [...NOT_CARRIED, "audit_log", "changes", "runs", "attempts", "api_tokens"];
    const look = async () => [
      await dumpTables(portal.ctx.db, changed),
      await exactly(portal.ctx.db),
      await served(portal, scene),
    ];
    const before = await look();

    let { settings } = await emptyInstallation({ ASSAY_SECRET: portal.ctx.secret });
    const restored = await restoreInto(settings, bytesOf(backup), {
      name,
      keepRunning: !!portal.databaseUrl,
    });
    expect(restored).toMatchObject({ inFlight: 1, migrated: [], contents: { lost: { count: 0 } } });
    expect(restored.keys).toMatchObject([{ kind: "secret", opens: 2, present: true }]);
    if (portal.databaseUrl) {
      // That went from PostgreSQL to the embedded database. This goes back.
      const again = await backUpStopped(settings, buffer);
      const closers = new Closers();
      onTestFinished(closers.close);
      ({ settings } = await emptyInstallation({ DATABASE_URL: await testDatabaseUrl(closers) }));
      expect((await restoreInto(settings, bytesOf(again), { name })).keys).toMatchObject([
        { present: false },
      ]);
    }
    await serveFrom(portal, settings);
    expect(await look()).toEqual(before);

    const { db } = portal.ctx;
    const [{ labId }] = await db.select().from(labSecrets);
    expect((await openSecrets(portal.ctx, labId)).get("KEY")).toBe(LAB_KEY);
    await expectAppendOnly(db.delete(grades));
    const { items } = await portal.maintainer.read("/audit?by=anyone&action=backup");
    expect(items[0].sentence).toMatch(/restored this installation from a backup/);
    expect(items.at(-1).sentence).toMatch(/asked for a backup/);

    expect(await runner.grade(flying, 1)).toMatchObject(refused(409));
    portal.goTo(Date.now());
    await ok(runner.hello({ protocol: 2 }));
    await dispatch(portal.ctx);
    const next = await until(() => runner.ofType("run.requested").findLast(({ resume }) => resume));
    expect(next).toMatchObject({
      run: flying.run,
      seed: flying.seed,
      resume: { checkpoint: sha256("half done") },
    });
    expect(await db.select().from(runs).where(eq(runs.id, flying.run))).toMatchObject([{ faults: 0 }]);
    await runner.complete(1);
    const { entries } = await portal.visitor.read("/benchmarks/bench/leaderboard");
    expect(entries[0]).toMatchObject({ entry: "under way", score: 0.75 });
  },
);

test("a backup that is cut, altered or newer is refused", async () => {
  const backup = stored(BACKUP_VERSION);
  const withBlob = (change) => repacked(backup, (files) => change(files, named(files, "blobs/")));
  const sealed = (change) => repacked(backup, change, { sealed: true });

  expect(await check(gzipSync(backup))).toEqual(await check(await sealed(() => {})));
  for (const [file, cause] of [
    [Buffer.alloc(0), /not a backup.*it is empty/],
    [Buffer.from("entry,task\n".repeat(99)), /not a backup/],
    [await repacked(backup, (files) => files.delete("manifest.json")), /not a backup.*manifest/],
    [await repacked(backup, amend("manifest.json", { version: 99 })), /format 99.*Upgrade Assay/],
    [await sealed(amend("manifest.json", { migration: "9999_later" })), /newer Assay.*9999_later/],
    [await repacked(backup, amend("manifest.json", { sequences: {} })), /checksum does not match/],
    [await repacked(backup, amend("contents.json", { rows: 1 })), /checksum does not match/],
    [await repacked(backup, (files) => files.delete(named(files, "-grades/"))), /checksum does not match/],
    [await repacked(backup, (files) => files.delete("checksum")), /its end is missing/],
    [await withBlob((files, blob) => files.set(blob, "other")), /checksum does not match/],
    [await withBlob((files, blob) => files.set(`${blob}/../x`, "")), /does not belong/],
    ...[0.3, 0.6, 0.9, 0.999].map((part) => [backup.subarray(0, backup.length * part), /cut short/]),
  ])
    await expect(check(file)).rejects.toThrow(cause);
});

test("the stored backup of format 1 is migrated forward, after a failed restore has left nothing", async () => {
  const backup = stored(1);
  const { settings } = await emptyInstallation({ ASSAY_SECRET: STORED_SECRET });
  const restore = (file) => restoreInto(settings, bytesOf(file), { name });
  const orphans = await repacked(backup, (files) => files.delete(named(files, "-labs/")), { sealed: true });
  await expect(restore(orphans)).rejects.toThrow(/nothing was kept: .*foreign key/);
  const left = readdirSync(path.join(settings.dataDir, "blobs"), { recursive: true });
  expect(left.filter((file) => file.length > 10)).toEqual([]);

  // The folder's last database may name this file, so the restored portal must not settle the doubt.
  const doubts = path.join(settings.dataDir, "blobs", "doubted");
  writeFileSync(path.join(doubts, sha256("another database's")), "");
  const { migrated, keys } = await restore(backup);
  expect(readdirSync(doubts)).toEqual([]);
  expect(migrated[0]).toMatch(/^0010_/);
  expect(keys).toEqual([{ kind: "secret", fingerprint: "268b7132f9e4c3c6", opens: 2, present: true }]);
  await expect(restore(backup)).rejects.toThrow(/not empty/);

  await serveFrom(portal, settings);
  const since = await ownedSince(portal.ctx);
  const kept = await Readable.from(portal.ctx.blobs.list()).toArray();
  expect(kept).not.toEqual([]);
  expect(
    kept.filter(({ storedAt }) => !(storedAt > since)),
    "taken for another database's",
  ).toEqual([]);
  await setAdminToken(portal.ctx, "a-token");
  const read = portal.withToken("a-token").read;
  const { entries } = await read("/benchmarks/bench/leaderboard");
  expect(
    entries
      .slice(0, 3)
      .map(({ entry, score }) => [entry, score.toFixed(6)])
      .sort(),
  ).toEqual([
    ["Gamma", "0.166667"],
    ["alpha", "0.166667"],
    ["beta", "0.600000"],
  ]);
  const run = "/runs/ed407b1a-f360-492b-9ecb-0f39ee5e5ba5";
  expect(String(await read(`${run}/files/download?path=answer`))).toBe("0.3\n");
  expect(String(await read(`${run}/logs/download`))).toContain("naïve 雪 🧪");
  const snapshot = await fetch(`${portal.url}/api/v1/snapshots/6ca52a2734a360ce1ba4a2f41c68a1f6/download`);
  expect(sha256(await buffer(snapshot.body))).toBe(
    "0f2b6bab3ea7550e88f99c23e87d14caf2c1111336ce1298867c8a858a3dfade",
  );
});

test("a backup holds one moment's files and no key, says which the store had lost, and lets go when its reader does", async () => {
  const { runner, flying } = await fillPortal(portal);
  const { db, blobs } = portal.ctx;
  const [{ userId }] = await db.select().from(auditLog).where(eq(auditLog.action, "runner.registered"));
  const maintainer = { kind: "user", userId, maintainer: true, tokenLabId: null };
  const place = (hash) => path.join(blobs.place, hash.slice(0, 2), hash);
  const begin = async () => {
    const { stream } = await createBackup(portal.ctx, maintainer);
    await until(() => stream.read(0) ?? stream.readableLength);
    return stream;
  };

  const stream = await begin();
  await ok(runner.upload(flying, "checkpoint", "further on", { usedSec: 200 }));
  const files = await filesIn(await buffer(stream));
  expect(String(files.get(`blobs/${sha256("half done")}`))).toBe("half done");
  expect(files.has(`blobs/${sha256("further on")}`)).toBe(false);
  const text = [...files].map(([file, bytes]) => (file.endsWith(".gz") ? gunzipSync(bytes) : bytes)).join();
  expect(text).toContain("under way");
  for (const key of [portal.ctx.secret, LAB_KEY, portal.maintainer.token, ...runner.secrets])
    expect(text.includes(key), key).toBe(false);

  const dropped = await begin();
  expect(await db.$count(blobHolds)).toBe(1);
  dropped.destroy();
  await until(async () => (await db.$count(blobHolds)) + readdirSync(blobs.scratchDir).length === 0);

  const [{ blob: missing }] = await db.select().from(snapshots);
  rmSync(place(missing));
  writeFileSync(place(sha256("further on")), "rotten");
  portal.ctx.masterKeys = ["a key that nothing is stored under yet"];
  const { contents, keys } = await check(await buffer(await begin()));
  expect(contents.lost).toEqual({ count: 2, first: [missing, sha256("further on")].sort() });
  expect(keys).toMatchObject([{ kind: "secret", present: false }]);
});
