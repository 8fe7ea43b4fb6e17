import { localUrl } from "@/lib/contracts/address";
import type { PortalSettings } from "@/lib/env";
import { consoleMailer, smtpMailer } from "@/lib/mail/mailers";
import { createCaches } from "@/lib/services/cache/caches";
import type { Context } from "@/lib/services/context";
import { createFlow } from "@/lib/services/flow";
import { termsOf } from "@/lib/services/instances/terms";
import { welcomeFirstMaintainer } from "@/lib/services/maintainers/welcome";
import { deliverMessage } from "@/lib/services/messages/deliver";
import { setPortal } from "@/lib/services/portal";
import { resealSecrets } from "@/lib/services/secrets/reseal";
import { submitExamples } from "@/lib/services/submissions/submit-examples";
import { setAdminToken } from "@/lib/services/tokens/set-admin-token";
import { freezeExampleAgents, loadCatalog } from "./catalog";
import { clock } from "./clock";
import { Closers } from "./closers";
import { openDataFolder } from "./data-folder";
import { createInstance } from "./instance";
import { startLocalRunner } from "./local-runner";
import { createLog } from "./log";
import { ownPath } from "./root";
import { openStores } from "./stores";
import { startUpkeep } from "./upkeep";
import { listen } from "./web";
import { startWorkers } from "./workers";

interface Options {
  /** Compiles pages on demand, in place of serving the build. */
  dev: boolean;
  /** Where mail goes when there is no SMTP server. */
  print: (text: string) => void;
}

/** Opens the data folder, migrates, loads the catalog, and serves the portal with its local runner. */
export function startServer(settings: PortalSettings, { dev, print }: Options) {
  const { dataDir, databaseUrl, s3 } = settings;
  const log = createLog(settings.logLevel);
  const closers = new Closers();

  return closers.guard(async () => {
    const folder = openDataFolder(dataDir, closers);
    const web = await listen(settings, log, dev, closers);
    const address = localUrl(settings.host, web.port);

    const secret = settings.secret ?? folder.secret;
    const terms = termsOf({ ...settings, secret, folder: folder.localRunnerId });
    const instance = databaseUrl
      ? createInstance({ databaseUrl, port: web.port, terms, log }, closers)
      : null;
    const stores = await openStores(
      { dataDir, databaseUrl, s3, deliveryRetrySec: 1, log, instance },
      closers,
    );
    const bundled = new Set<string>();
    const ctx: Context = {
      ...stores,
      calculator: startWorkers(ownPath("dist", "worker.mjs"), log, closers),
      caches: createCaches(stores.db),
      flow: createFlow(),
      log,
      fetch,
      clock,
      mailer: settings.smtp ? smtpMailer(settings.smtp) : consoleMailer(print),
      secret,
      masterKeys: settings.masterKeys,
      policy: {
        publicUrl: settings.publicUrl ?? address,
        allowHttp: settings.allowHttp,
        leaseSec: 60,
        retryDelaySec: 5,
        bundled,
        agentsDir: ownPath("agents"),
        manualDir: ownPath("docs"),
        migrationsDir: ownPath("drizzle"),
      },
    };

    const prepare = async (amongOthers: boolean) => {
      await resealSecrets(ctx);
      const catalog = await loadCatalog(ctx);
      await setAdminToken(ctx, settings.adminToken);
      return {
        catalog,
        signInLink: await welcomeFirstMaintainer(ctx, settings.maintainerEmail, { amongOthers }),
      };
    };
    const { catalog, signInLink } = await (instance ? instance.start(ctx, prepare) : prepare(false));
    const examples = await freezeExampleAgents(ctx);
    for (const hash of [
      ...catalog.flatMap((item) => item.taskHashes),
      ...examples.map((agent) => agent.hash),
    ])
      bundled.add(hash);

    setPortal({ ctx, providers: { github: settings.github, oidc: settings.oidc } });
    await web.serveApp(ctx);
    const runner = settings.localRunner
      ? await startLocalRunner(ctx, { id: folder.localRunnerId, portalUrl: address, dataDir }, closers)
      : null;
    startUpkeep(ctx, closers);
    stores.queue.work((id) => deliverMessage(ctx, id));

    // After the runner's hello, which says whether the entries are sandboxed.
    const wanting = catalog
      .filter((item) => item.submitExamples && settings.examples && runner)
      .map((item) => item.slug);
    const submitted = await submitExamples(ctx, wanting, examples);
    await Promise.all(examples.map((agent) => agent.dispose()));
    closers.add(web.drain);

    return {
      url: ctx.policy.publicUrl,
      signInLink,
      runner,
      exampleBoards: submitted > 0 ? wanting : [],
      log,
      expelled: instance?.expelled,
      close: closers.close,
    };
  });
}
