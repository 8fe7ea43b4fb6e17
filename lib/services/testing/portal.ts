import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { queryRaw } from "@/lib/db/raw";
import { consoleMailer } from "@/lib/mail/mailers";
import { Closers } from "@/lib/server/closers";
import { ownPath } from "@/lib/server/root";
import { openStores } from "@/lib/server/stores";
import { openSession } from "../accounts/sessions";
import { createUser } from "../accounts/users";
import { createCaches } from "../cache/caches";
import { newToken } from "../crypto";
import { createFlow } from "../flow";
import { Calculator } from "../jobs/calculator";
import { runWorkerJob } from "../jobs/jobs";
import { deliverMessage } from "../messages/deliver";
import { setPortal } from "../portal";
import { setAdminToken } from "../tokens/set-admin-token";
import { caller, ok } from "./caller";
import { dumpTables, emptyTables, migratedDatabaseUrl } from "./database";
import { serveApi } from "./http";
import { until } from "./until";

const UNDELIVERED = "select id from pgboss.job where state in ('created', 'active')";

async function serveRoutes(closers) {
  const { url, close } = await serveApi();
  closers.add(close);
  return url;
}

/** The services and their routes, on a real database, queue and blob store that each test finds empty. */
export function usePortal(serve = serveRoutes) {
  const closers = new Closers();
  const inFlight = new Set();
  let dataDir;
  let now;

  const portal = {
    logged: [],
    mails: [],
    /** The clock stands still but for these two. */
    pass: (seconds) => void (now += seconds * 1000),
    goTo: (time) => void (now = new Date(time).getTime()),

    async signIn(email) {
      const user = await createUser(portal.ctx, { email });
      const token = newToken();
      await openSession(portal.ctx, user.id, token);
      return { ...caller(portal.url, { cookie: `assay.session=${token}`, origin: portal.url }), id: user.id };
    },
    withToken: (token) => ({ ...caller(portal.url, { authorization: `Bearer ${token}` }), token }),

    /** The owner of a new lab, signed in. */
    async lab(name) {
      const owner = await portal.signIn(`owner@${name}.test`);
      await ok(owner.post("/labs", { name }));
      return owner;
    },
    async join(owner, slug, email, role = "member") {
      const { link } = await ok(owner.post(`/labs/${slug}/invitations`, { email, role }));
      const person = await portal.signIn(email);
      await ok(person.post("/invitations/accept", { token: link.split("/").at(-1) }));
      return person;
    },

    /** All that is kept, for showing that something changed nothing. Counters and last-use times are left out. */
    async stored(except = []) {
      // A message is recorded as delivered only after its runner has acted on it.
      await until(async () => (await queryRaw(portal.ctx.db, UNDELIVERED, [])).length === 0);
      const files = readdirSync(path.join(dataDir, "blobs"), { recursive: true }).sort();
      return {
        files,
        ...(await dumpTables(portal.ctx.db, ["changes", "rate_limits", "api_tokens", ...except])),
      };
    },
  };

  beforeAll(async () => {
    dataDir = mkdtempSync(path.join(tmpdir(), "assay-services-"));
    closers.add(() => rmSync(dataDir, { recursive: true, force: true }));
    const log = pino({ level: "warn" }, { write: (line) => portal.logged.push(JSON.parse(line)) });
    const databaseUrl = await migratedDatabaseUrl(dataDir, closers);
    const stores = await openStores({ dataDir, databaseUrl, deliveryRetrySec: 0, log }, closers);
    portal.databaseUrl = databaseUrl;
    portal.url = await serve(closers);
    portal.visitor = caller(portal.url);
    portal.ctx = {
      ...stores,
      log,
      fetch,
      clock: { now: () => new Date(now) },
      mailer: consoleMailer((text) => portal.mails.push(text)),
      secret: newToken(),
    };
    setPortal({ ctx: portal.ctx, providers: { github: null, oidc: null } });
    stores.queue.work((id) => {
      const delivery = deliverMessage(portal.ctx, id).finally(() => inFlight.delete(delivery));
      inFlight.add(delivery);
      return delivery;
    });
  });

  beforeEach(async () => {
    now = Date.now();
    await portal.ctx.db.execute("delete from pgboss.job");
    await Promise.allSettled(inFlight);
    await emptyTables(portal.ctx.db);
    portal.logged.length = portal.mails.length = 0;
    portal.ctx.masterKeys = [];
    portal.ctx.caches = createCaches(portal.ctx.db);
    portal.ctx.flow = createFlow();
    portal.ctx.calculator = new Calculator(runWorkerJob);
    portal.ctx.policy = {
      publicUrl: portal.url,
      allowHttp: false,
      leaseSec: 60,
      retryDelaySec: 0,
      bundled: new Set(),
      agentsDir: ownPath("agents"),
      manualDir: ownPath("docs"),
      migrationsDir: ownPath("drizzle"),
    };
    const token = newToken();
    await setAdminToken(portal.ctx, token);
    portal.maintainer = portal.withToken(token);
  });

  afterEach(() => {
    expect(
      portal.logged.filter(({ level }) => level >= 50),
      "errors in the portal's log",
    ).toEqual([]);
  });

  afterAll(closers.close);
  return portal;
}
