// Migrates the data folder that it is given and loads the catalog into it, as a server's first start does.
import { pino } from "pino";
import { seedEmptyDatabase } from "@/lib/db/testing/empty-database";
import { loadCatalog } from "@/lib/server/catalog";
import { Closers } from "@/lib/server/closers";
import { openStores } from "@/lib/server/stores";

const [dataDir] = process.argv.slice(2);
const log = pino({ level: "warn" });
const closers = new Closers();
await seedEmptyDatabase(dataDir);
const stores = await openStores({ dataDir, databaseUrl: null, deliveryRetrySec: 0, log }, closers);
await loadCatalog({ ...stores, log, clock: { now: () => new Date() } });
await closers.close();
