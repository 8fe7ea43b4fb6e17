import { randomUUID } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { connectionName, SILENT_SEC } from "@/lib/db/peers";
import { connectPostgres, openPostgres } from "@/lib/db/postgres";
import { Bell } from "@/lib/queue/bell";
import { Closers } from "@/lib/server/closers";
import { createInstance } from "@/lib/server/instance";
import { ownPath } from "@/lib/server/root";
import { Presence } from "@/lib/services/instances/presence";
import { termsOf } from "@/lib/services/instances/terms";
import { scratchFolder } from "../support/portal";
import { lacksPostgres, query, startPostgres } from "./support/postgres";

const log = pino({ level: "silent" });
const MIGRATIONS = ownPath("drizzle");
const terms = (secret = "shared") =>
  termsOf({ secret, masterKeys: [], s3: { bucket: "assay", prefix: "" }, folder: randomUUID() });

describe.skipIf(lacksPostgres())("portals that share a database", () => {
  let server, url;
  let now = 0;

  beforeAll(async () => {
    server = await startPostgres();
    url = await server.newDatabase();
    await (await openPostgres(url, MIGRATIONS)).close();
  });
  afterAll(() => server?.remove());

  /** It beats only when told to. */
  async function joined(name, secret = undefined) {
    const id = randomUUID();
    const { client, db } = connectPostgres(url, { name: connectionName(id) });
    const die = () => client.end({ timeout: 0 });
    onTestFinished(die);
    const clock = { now: () => new Date(now) };
    const presence = new Presence({ db, log, clock }, { id, name, terms: terms(secret) }, MIGRATIONS);
    await presence.join();
    return { client, die, beat: () => presence.beat() };
  }

  async function running() {
    const closers = new Closers();
    onTestFinished(closers.close);
    const instance = createInstance({ databaseUrl: url, port: 1, terms: terms(), log }, closers);
    const { db, close } = await openPostgres(url, null);
    closers.add(close);
    await instance.join();
    const bell = new Bell();
    await instance.start({ db, queue: { bell } }, async () => {});
    return { bell, close: closers.close };
  }

  const present = async () =>
    (await query(url, "select name from instances order by name")).map(({ name }) => name);

  test("one that was killed does not keep out a start with another secret", async () => {
    await (await joined("killed")).die();
    const backends = "select from pg_stat_activity where application_name like 'assay %'";
    await expect.poll(() => query(url, backends), { timeout: 60_000 }).toEqual([]);
    await joined("next", "another");
    expect(await present()).toEqual(["next"]);
  });

  test("one that freezes while it holds a lock is cut off, and joins again when it wakes", async () => {
    const [watcher, frozen] = [await joined("watcher"), await joined("frozen")];
    const held = await frozen.client.reserve();
    await held`select pg_advisory_lock(hashtext('dispatch'))`;
    const isFree = async () =>
      (await query(url, "select pg_try_advisory_lock(hashtext('dispatch')) as free"))[0].free;

    // An absence of the watcher's own says nothing of the other.
    await watcher.beat();
    now += 3600 * 1000;
    for (let passed = 0; passed < SILENT_SEC; passed += 10, now += 10_000)
      expect(await watcher.beat()).toBe(0);
    expect(await isFree()).toBe(false);
    expect(await watcher.beat()).toBe(1);
    await expect.poll(isFree, { timeout: 60_000 }).toBe(true);
    expect(await present()).toEqual(["watcher"]);

    await expect.poll(frozen.beat, { timeout: 60_000 }).toBe(0);
    expect(await present()).toEqual(["frozen", "watcher"]);
  });

  test("a message for a runner wakes its request at another portal", async () => {
    const [here, there] = [await running(), await running()];
    const runnerId = randomUUID();
    const { rung, stop } = there.bell.listen(runnerId, 2 ** 31 - 1);
    onTestFinished(stop);
    here.bell.ring(runnerId);
    await expect(rung).resolves.toBeUndefined();
  });

  test("a later version does not migrate under a running portal, and an earlier one does not start after it", async () => {
    const later = scratchFolder();
    onTestFinished(() => rmSync(later, { recursive: true }));
    cpSync(MIGRATIONS, later, { recursive: true });
    const file = path.join(later, "meta", "_journal.json");
    const journal = JSON.parse(readFileSync(file, "utf8"));
    const last = journal.entries.at(-1);
    journal.entries.push({ ...last, idx: last.idx + 1, when: last.when + 1, tag: "later" });
    writeFileSync(file, JSON.stringify(journal));
    writeFileSync(path.join(later, "later.sql"), "create table later ()");
    const tables = () => query(url, "select from pg_tables where tablename = 'later'");

    const earlier = await running();
    await expect(openPostgres(url, later)).rejects.toThrow(/an earlier one is running on it \(.+:1\)/);
    expect(await tables()).toHaveLength(0);
    await earlier.close();
    await (await openPostgres(url, later)).close();
    expect(await tables()).toHaveLength(1);
    await expect(openPostgres(url, MIGRATIONS)).rejects.toThrow("A later version of Assay");
  });
});
