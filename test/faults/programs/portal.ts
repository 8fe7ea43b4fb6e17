import { destination, pino } from "pino";
import { queryRaw } from "@/lib/db/raw";
import { consoleMailer } from "@/lib/mail/mailers";
import { Closers } from "@/lib/server/closers";
import { openDataFolder } from "@/lib/server/data-folder";
import { ownPath } from "@/lib/server/root";
import { openStores } from "@/lib/server/stores";
import { openSession } from "@/lib/services/accounts/sessions";
import { createUser } from "@/lib/services/accounts/users";
import { createCaches } from "@/lib/services/cache/caches";
import { newToken } from "@/lib/services/crypto";
import { createFlow } from "@/lib/services/flow";
import { Calculator } from "@/lib/services/jobs/calculator";
import { runWorkerJob } from "@/lib/services/jobs/jobs";
import { deliverMessage } from "@/lib/services/messages/deliver";
import { setPortal } from "@/lib/services/portal";
import { fileRounds } from "@/lib/services/storage/rounds";
import { addBenchmark } from "@/lib/services/testing/fixtures";
import { serveApi } from "@/lib/services/testing/http";
import { setAdminToken } from "@/lib/services/tokens/set-admin-token";
import { upkeepRounds } from "@/lib/services/upkeep/rounds";
import { clock, serveTrial } from "./in-trial";

const { ASSAY_DATA_DIR: dataDir, ASSAY_ADMIN_TOKEN, WEBHOOK_RELAY } = process.env;
const log = pino({ level: "warn" }, destination({ fd: 2, sync: true }));
const closers = new Closers();

const { secret } = openDataFolder(dataDir, closers);
// The queue's retries wait by the database's clock, so here they do not wait.
const stores = await openStores({ dataDir, databaseUrl: null, deliveryRetrySec: 0, log }, closers);
const api = await serveApi((folder) => import(`../../../app/api/v1/${folder}/route.ts`));
const ctx = {
  ...stores,
  log,
  clock,
  secret,
  masterKeys: [],
  fetch: (_runnerUrl, request) => fetch(WEBHOOK_RELAY, request),
  mailer: consoleMailer(() => {}),
  caches: createCaches(stores.db),
  flow: createFlow(),
  calculator: new Calculator(runWorkerJob),
  policy: {
    publicUrl: api.url,
    allowHttp: false,
    leaseSec: 60,
    retryDelaySec: 5,
    bundled: new Set(),
    agentsDir: ownPath("agents"),
    manualDir: ownPath("docs"),
  },
};
await setAdminToken(ctx, ASSAY_ADMIN_TOKEN);
setPortal({ ctx, providers: { github: null, oidc: null } });
const upkeep = upkeepRounds(ctx);
await upkeep();
await fileRounds(ctx)();
stores.queue.work((id) => deliverMessage(ctx, id));

serveTrial(api.url, {
  async tick(now) {
    clock.set(now);
    await upkeep();
  },
  addBenchmark: (benchmark) => addBenchmark(ctx, benchmark),
  addUser: async (email) => (await createUser(ctx, { email })).id,
  async signIn(userId) {
    const token = newToken();
    await openSession(ctx, userId, token);
    return token;
  },
  sql: (text) => queryRaw(ctx.db, text, []),
});
