import postgres from "postgres";
import { formatCount } from "@/lib/contracts/amounts";
import { startPostgres } from "../../scripts/postgres.mjs";
import { withPortal } from "../portal";
import { measure } from "./measure";
import type { Installation } from "./pages";
import { RUNS_PER_ENTRY, seed } from "./seed";

const [SMALL, LARGE] = [50, 5000];

/** It syncs each commit to disk, as a real one does. */
const server = await startPostgres({ settings: { fsync: "on", shared_buffers: "1GB", max_wal_size: "4GB" } });
// It runs apart from this process, and would outlive it.
process.once("exit", () => server.remove()).once("SIGINT", () => process.exit(130));

async function withEntries(entries: number, work: (installation: Installation) => Promise<void>) {
  const root = postgres(server.url);
  await root`create database ${root(`entries_${entries}`)}`.finally(() => root.end());
  const database = new URL(`/entries_${entries}`, server.url).href;
  const sql = postgres(database, { onnotice: () => undefined });
  const settings = { DATABASE_URL: database, ASSAY_LOCAL_RUNNER: "false", ASSAY_REQUESTS_PER_MINUTE: "0" };
  await withPortal(settings, async (url, api) => {
    await seed(api, sql, entries);
    // Or the seed would be written out while pages are timed.
    await sql`checkpoint`;
    await work({ url, api, sql });
  }).finally(() => sql.end());
}

const names = [SMALL, LARGE].map((entries) => `${formatCount(entries * RUNS_PER_ENTRY)} runs`);
await withEntries(SMALL, (small) => withEntries(LARGE, (large) => measure([small, large], names))).finally(
  () => server.remove(),
);
