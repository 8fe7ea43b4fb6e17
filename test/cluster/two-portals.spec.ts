import { expect, test as base } from "../../e2e/support/fixtures";
import { doMainJob } from "../../e2e/support/main-job";
import { Closers } from "../../lib/server/closers";
import { available } from "../../runner/testing/available";
import { lacksNginx, prepareNginx } from "./support/nginx";
import { freePort, lacksPostgres, query, startPostgres } from "./support/postgres";
import { lacksSeaweed, startSeaweed } from "./support/seaweed";
import { addRunner, sharedSettings, startInstance } from "./support/work";

const test = base.extend({
  // Playwright reads a fixture's needs from this pattern.
  // eslint-disable-next-line no-empty-pattern
  closers: async ({}, use) => {
    const closers = new Closers();
    await use(closers);
    await closers.close();
  },
});

test.skip(lacksPostgres() || lacksSeaweed() || lacksNginx() || !available("bubblewrap"));

test("the main job, through nginx and two portals on PostgreSQL and S3, while one portal is killed", async ({
  page,
  other,
  closers,
}) => {
  const database = await startPostgres();
  closers.add(database.remove);
  const store = await startSeaweed();
  closers.add(store.close);
  const nginx = await prepareNginx();
  closers.add(nginx.stop);
  const settings = sharedSettings(database.url, {
    ...store.env(),
    ASSAY_PUBLIC_URL: nginx.url,
    ASSAY_TRUSTED_PROXIES: "127.0.0.1",
  });
  const portals = [];
  while (portals.length < 2) {
    portals.push(await startInstance({ ...settings, PORT: String(await freePort()) }));
    closers.add(portals.at(-1).remove);
  }
  const [doomed, survivor] = portals;
  await nginx.start(portals.map(({ at }) => new URL(at).port));
  const runner = await addRunner(survivor, {
    env: { ASSAY_URL: nginx.url, NODE_EXTRA_CA_CERTS: nginx.caFile },
  });
  closers.add(runner.remove);

  const count = async (rows) => (await query(database.url, `select count(*)::int from ${rows}`))[0].count;
  const portal = {
    url: nginx.url,
    waitForOutput: (pattern) => Promise.any(portals.map((one) => one.waitForOutput(pattern))),
  };
  await doMainJob({ page, other, portal }, async () => {
    await expect.poll(() => count("runs where status = 'graded'"), { intervals: [50] }).toBeGreaterThan(0);
    await doomed.kill("SIGKILL");
    expect(await count("runs where status <> 'graded'")).toBeGreaterThan(0);
    for (const { at } of portals)
      expect(nginx.accessLog()).toMatch(
        new RegExp(`POST /api/v1/runner/events" 20\\d .*"${new URL(at).host}"`),
      );
  });

  // No run was tried twice.
  expect([await count("attempts"), await count("attempts where state = 'graded'")]).toEqual([15, 15]);
  expect(survivor.output()).not.toContain('"level":50');
});
