import { rmSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { available } from "@/runner/testing/available";
import { assay, scratchFolder } from "../support/portal";
import { lacksPostgres, query, startPostgres } from "./support/postgres";
import { lacksSeaweed, startSeaweed } from "./support/seaweed";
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

describe.skipIf(lacksPostgres() || lacksSeaweed() || !available("bubblewrap"))("two portals", () => {
  let database, store, settings, first, second, runner;
  const sql = (text) => query(settings.DATABASE_URL, text);

  beforeAll(async () => {
    database = await startPostgres();
    store = await startSeaweed();
    settings = sharedSettings(await database.newDatabase(), store.env());
    const started = await Promise.allSettled([startInstance(settings), startInstance(settings)]);
    [first, second] = started.map(({ value }) => value);
    expect(started.map(({ reason }) => reason)).toEqual([undefined, undefined]);
    runner = await addRunner(first);
  });

  afterAll(async () => {
    await runner?.remove();
    await first?.remove();
    await second?.remove();
    await store?.close();
    database?.remove();
  });

  test("start together on an empty database, load the catalog once, and each print a link that works", async () => {
    expect(await sql("select distinct number from editions")).toEqual([{ number: 1 }]);
    for (const portal of [first, second]) {
      expect(portal.output()).not.toContain('"level":50');
      const signedIn = await fetch(portal.signInLink, { redirect: "manual" });
      expect(signedIn.headers.get("set-cookie")).toContain("assay.session=");
    }
  });

  test("a third is refused, with each reason, if it has another secret and no store", async () => {
    const dataDir = scratchFolder();
    const { status, stderr } = await assay(["serve"], {
      env: { DATABASE_URL: settings.DATABASE_URL, ASSAY_DATA_DIR: dataDir, PORT: "0" },
    });
    rmSync(dataDir, { recursive: true });
    expect(stderr).toMatch(/Another portal \(.+:\d+\) is using this database.*ASSAY_S3_.*ASSAY_SECRET/);
    expect(status).toBe(1);
    expect(await sql("select kind from blob_store")).toEqual([{ kind: "s3" }]);
    // It would have revoked the token that it was not given.
    expect((await ask(first, "/api/v1/runners")).status).toBe(200);
  });

  test("a page that one has cached shows at once what the other took in", async () => {
    const page = async () => {
      const reply = await fetch(`${second.at}/benchmarks/starter`);
      return { cache: reply.headers.get("cache-status"), text: await reply.text() };
    };
    await page();
    expect(await page()).toMatchObject({ cache: "Assay; hit", text: expect.not.stringContaining("patient") });
    const { id } = await first.api("POST /submissions", {
      archive: agentArchive("true"),
      query: { benchmark: "starter" },
    });
    expect(await page()).toMatchObject({
      cache: "Assay; fwd=miss",
      text: expect.stringContaining("patient"),
    });
    await second.api("POST /submissions/{id}/cancel", { params: { id } });
    await expect.poll(runner.held, PATIENTLY).toEqual([]);
  });

  test("a rate limit counts the requests to both", async () => {
    const askForLink = async (portal) => {
      const reply = await fetch(`${portal.at}/api/auth/signin/email`, {
        method: "POST",
        headers: { origin: portal.at },
        body: new URLSearchParams({ email: "eager@lab.test" }),
        redirect: "manual",
      });
      return reply.headers.get("location").includes("TooManyLinks");
    };
    const refused = [];
    for (const portal of [first, second, first, second, first, second])
      refused.push(await askForLink(portal));
    expect(refused).toEqual([false, false, false, false, false, true]);
  });

  test.each(["fast", "immediate"])(
    "a database restart (%s) gives 503 meanwhile, and loses no write, upload, log or attempt",
    async (mode) => {
      // The runner speaks only to the first, so the agent's files and its live log cross between the two.
      const run = await submitWaiting(second);
      await expect.poll(() => logOf(second, run), PATIENTLY).toContain("Waiting.");
      const upload = await submitSmoke(first, agentArchive(`echo ${mode}`));

      const written = writes(first);
      const statuses = new Set();
      let writing = true;
      const writers = [first, second, first, second].map(async (portal) => {
        while (writing) statuses.add((await written.one(portal)).status);
      });
      await expect.poll(() => written.acknowledged.length, PATIENTLY).toBeGreaterThan(20);
      database.stop(mode);
      writing = false;
      await Promise.all(writers);
      runner.release();

      for (const portal of [first, second]) {
        expect(await written.one(portal)).toEqual({
          status: 503,
          detail: "The portal's database does not answer. Try again shortly.",
          retryAfter: "2",
        });
        for (const address of ["/benchmarks/starter", `/runs/${run}`]) {
          const page = await fetch(portal.at + address);
          expect([page.status, page.headers.get("retry-after")]).toEqual([503, "2"]);
          expect(await page.text()).toContain("database does not answer");
        }
      }

      database.start();
      for (const portal of [first, second])
        await expect.poll(() => written.one(portal), PATIENTLY).toMatchObject({ status: 201 });
      expect([...statuses].filter((status) => status !== 201 && status !== 503)).toEqual([]);
      expect(await written.lost(second)).toEqual([]);
      expect((await ask(second, `/api/v1/submissions/${upload.id}/agent`)).status).toBe(200);
      await expect
        .poll(() => runOf(second, run), PATIENTLY)
        .toMatchObject({ status: "graded", attempts: [{ state: "graded" }] });
      expect(await logOf(second, run)).toContain("Waiting.\nHanding in the baseline.\n");
      await expect.poll(runner.held, PATIENTLY).toEqual([]);
    },
  );

  test("one that was cut off, and comes back to a later version's schema, stops and says why", async () => {
    await sql(`
      insert into drizzle.__drizzle_migrations (hash, created_at)
      select 'later', max(created_at) + 1 from drizzle.__drizzle_migrations;
      delete from instances where name like '%:${new URL(second.at).port}'`);
    expect(await second.done).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("A later version of Assay has upgraded this database"),
    });
  });
});
