// Loads the catalog into the data folder that it is given, as a server's first start does.
import { pino } from "pino";
import { loadCatalog } from "@/lib/server/catalog";
import { Closers } from "@/lib/server/closers";
import { openStores } from "@/lib/server/stores";
import { seedMigratedDatabase } from "@/lib/services/testing/database";

const [dataDir] = process.argv.slice(2);
const log = pino({ level: "warn" });
const closers = new Closers();
await seedMigratedDatabase(dataDir);
const stores = await openStores({ dataDir, databaseUrl: null, deliveryRetrySec: 0, log }, closers);
await loadCatalog({ ...stores, log, clock: { now: () => new Date() } });
await closers.close();
