import { execFile } from "node:child_process";
import { once } from "node:events";
import { cp, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Api } from "@/lib/client/api";
import { hostVariables } from "@/lib/env";
import { ownPath } from "@/lib/server/root";
import { withPortal } from "./portal";
import { printTable } from "./table";

/** Each time with a fresh seed. */
const TIMES = 3;
const CHEATS = ownPath("examples", "cheats");

async function submitCheats(url: string, token: string, sitePort: number): Promise<void> {
  const env = { ...hostVariables(), ASSAY_URL: url, ASSAY_TOKEN: token } as unknown as NodeJS.ProcessEnv;
  const assay = (...given: string[]) =>
    promisify(execFile)(process.execPath, [ownPath("bin", "assay.mjs"), ...given], { env });
  await assay("benchmark", "push", path.join(CHEATS, "cheatable"));
  const agents = await mkdtemp(path.join(tmpdir(), "assay-cheats-"));
  try {
    await cp(path.join(CHEATS, "agents"), agents, { recursive: true });
    await writeFile(path.join(agents, "blocked-address", "port.txt"), `${sitePort}`);
    for (const name of await readdir(agents))
      for (let time = 0; time < TIMES; time++)
        await assay("submit", path.join(agents, name), "--benchmark", "cheatable");
  } finally {
    await rm(agents, { recursive: true, force: true });
  }
}

async function countFlags(api: Api, slug: string): Promise<string[][]> {
  const board = () => api("GET /benchmarks/{slug}/leaderboard", { params: { slug } });
  while ((await board()).entries.some(({ pending }) => pending)) await sleep(500);
  while ((await api("GET /review-queue", { query: {} })).waiting.unscanned > 0) await sleep(500);
  const rows = [];
  for (const { id, entry } of (await board()).entries) {
    const { runs } = await api("GET /entries/{id}", { params: { id } });
    const reviews = await Promise.all(runs.map(({ id }) => api("GET /runs/{id}/review", { params: { id } })));
    const scanned = reviews.filter(({ scan }) => scan !== null);
    const flagged = reviews.filter(({ flags }) => flags.length > 0);
    const by = new Set(flagged.flatMap(({ flags }) => flags.map(({ detector }) => detector)));
    rows.push([entry, slug, `${scanned.length}`, `${flagged.length}`, [...by].join(", ")]);
  }
  return rows.sort();
}

const site = createServer((_, response) => response.end("The paper.")).listen(0, "127.0.0.1");
await once(site, "listening");
const settings = { ASSAY_EXAMPLES: "true", ASSAY_RUNNER_SLOTS: "2" };
const rows = await withPortal(settings, async (url, api, _pid, token) => {
  await submitCheats(url, token, (site.address() as AddressInfo).port);
  return [...(await countFlags(api, "cheatable")), ...(await countFlags(api, "starter"))];
}).finally(() => site.close());
printTable("The example agents, in real runs", ["Agent", "Benchmark", "Runs scanned", "Flagged", "By"], rows);
