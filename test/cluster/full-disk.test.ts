import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { seedEmptyDatabase } from "@/lib/db/testing/empty-database";
import { openPglite } from "@/lib/db/pglite";
import { outageOf } from "@/lib/services/outages";
import { Spool } from "@/runner/portal/spool";
import { available } from "@/runner/testing/available";
import { scratchFolder } from "../support/portal";
import { seedDataFolder } from "../support/seed";
import { lacksPostgres, startPostgres } from "./support/postgres";
import { lacksVolumes, smallVolume } from "./support/volume";
import {
  addRunner,
  agentArchive,
  ask,
  logOf,
  PATIENTLY,
  runOf,
  sharedSettings,
  startInstance,
  submitSmoke,
  submitWaiting,
  writes,
} from "./support/work";

/** They are undone in the reverse order. */
function untilTheEnd(thing) {
  onTestFinished(() => thing.remove());
  return thing;
}

/** A database has some room left in its own files. Gives the first refusal. */
async function writeUntilRefused(written) {
  for (;;) {
    const reply = await written.one();
    if (reply.status !== 201) return reply;
  }
}

const FULL = { status: 503, detail: expect.stringMatching(/disk.* is full/), retryAfter: "10" };

describe.skipIf(lacksVolumes() || !available("bubblewrap"))("a full disk", () => {
  test("under the embedded database and the files: a clear 503, nothing lost, and it goes on when there is room", async () => {
    const volume = untilTheEnd(smallVolume(200));
    const dataDir = path.join(volume.dir, "data");
    await seedDataFolder(dataDir);
    const portal = untilTheEnd(await startInstance({}, dataDir));
    const runner = untilTheEnd(await addRunner(portal, { env: { ASSAY_LOG_LEVEL: "debug" } }));
    const run = await submitWaiting(portal);
    await expect.poll(() => logOf(portal, run), PATIENTLY).toContain("Waiting.");
    const written = writes(portal);
    await written.one();

    volume.fill();
    const archive = agentArchive(`# ${randomBytes(100_000).toString("hex")}`);
    await expect(submitSmoke(portal, archive)).rejects.toMatchObject({ status: 503, message: FULL.detail });
    expect(await writeUntilRefused(written)).toEqual(FULL);
    // The agent ends, and its workspace cannot be stored.
    runner.release();
    await runner.waitForOutput(/Could not .*is full/);

    volume.makeRoom();
    await expect.poll(written.one, PATIENTLY).toMatchObject({ status: 201 });
    await expect
      .poll(() => runOf(portal, run), PATIENTLY)
      .toMatchObject({ status: "graded", attempts: [{ state: "graded" }] });
    expect(await logOf(portal, run)).toContain("Waiting.\nHanding in the baseline.\n");
    expect((await portal.api("GET /submissions", {})).items).toHaveLength(1);
    await runner.remove();
    const { id } = await submitSmoke(portal, archive);

    await portal.kill("SIGKILL");
    const again = untilTheEnd(await startInstance({}, dataDir));
    expect(await written.lost(again)).toEqual([]);
    expect((await ask(again, `/api/v1/submissions/${id}/agent`)).status).toBe(200);
  });

  test("under the embedded database's log stops it, and it recovers by itself with every commit", async () => {
    const volume = untilTheEnd(smallVolume(120));
    await seedEmptyDatabase(volume.dir);
    const dir = path.join(volume.dir, "db");
    const { db, close } = await openPglite(dir, null);
    onTestFinished(close);
    await db.execute("create table kept (n int primary key)");
    await db.execute("insert into kept values (1)");
    const openFiles = () => readdirSync("/proc/self/fd").length;
    const before = openFiles();

    volume.fill();
    const overflowing = db.transaction(async (db) => {
      await db.execute("insert into kept values (2)");
      // More than the log's files have room for.
      await db.execute("select pg_logical_emit_message(true, 'filler', repeat('x', 50000000))");
    });
    const waiting = db.execute("insert into kept values (3)");
    const outcomes = await Promise.all([overflowing.catch(outageOf), waiting.catch(outageOf)]);
    expect(outcomes).toEqual(["database-full", "database-full"]);
    expect(await db.execute("select 1").catch(outageOf)).toBe("database-full");

    volume.makeRoom();
    await db.execute("insert into kept values (4)");
    expect((await db.execute("select n from kept order by n")).rows).toEqual([{ n: 1 }, { n: 4 }]);
    expect(openFiles()).toBeLessThan(before + 20);
  });

  test.skipIf(lacksPostgres())(
    "under PostgreSQL: a clear 503, nothing lost, and it goes on when there is room",
    async () => {
      const volume = untilTheEnd(smallVolume(200));
      const database = untilTheEnd(await startPostgres({ parent: volume.dir }));
      const portal = untilTheEnd(await startInstance(sharedSettings(database.url)));
      const written = writes(portal);
      await written.one();

      volume.fill();
      expect(await writeUntilRefused(written)).toEqual(FULL);
      expect(await written.lost()).toEqual([]);
      volume.makeRoom();
      await expect.poll(written.one, PATIENTLY).toMatchObject({ status: 201 });
      database.restart("immediate");
      await expect.poll(written.lost, PATIENTLY).toEqual([]);
    },
  );

  test("under a runner is not scored: the run waits until there is room, and is tried again with its seed", async () => {
    const volume = untilTheEnd(smallVolume(300));
    const dataDir = scratchFolder();
    await seedDataFolder(dataDir);
    const portal = untilTheEnd(await startInstance({}, dataDir));
    const runner = untilTheEnd(await addRunner(portal, { parent: volume.dir }));
    const run = await submitWaiting(portal);
    await expect.poll(() => logOf(portal, run), PATIENTLY).toContain("Waiting.");
    const { seed } = await runOf(portal, run);

    volume.fill();
    await expect
      .poll(async () => (await runOf(portal, run)).attempts[0], PATIENTLY)
      .toMatchObject({ state: "infrastructure", detail: "The runner's disk is full." });
    await runner.waitForOutput(/It takes no work until there is room/);
    expect(await runOf(portal, run)).toMatchObject({ status: "queued", score: null });

    volume.makeRoom();
    await expect.poll(() => logOf(portal, run), PATIENTLY).toMatch(/Waiting\.[^]*Waiting\./);
    runner.release();
    await expect.poll(() => runOf(portal, run), PATIENTLY).toMatchObject({ status: "graded", seed });
  });

  test("under a spool still lets an attempt's end be sent, after the events before it", async () => {
    const volume = untilTheEnd(smallVolume(1));
    const spool = await Spool.open(volume.dir, () => {});
    onTestFinished(() => spool.close());
    const event = (id) => ({ id, text: "x".repeat(10_000) });
    await spool.append(event("written"));
    volume.fill();
    await expect(spool.append(event("refused"))).rejects.toMatchObject({ code: "ENOSPC" });
    await spool.append(event("graded"), { ends: true });
    volume.makeRoom();
    await spool.append(event("later"));

    const sent = [];
    for (; spool.pending > 0; await spool.acknowledge()) sent.push(await spool.oldest());
    expect(sent).toEqual(["written", "graded", "later"].map(event));
  });
});
