import { mkdtemp, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Api } from "@/lib/client/api";
import type { ResultEntry } from "@/lib/contracts/results";
import { seededRandom } from "@/lib/scoring/random";
import { withPortal } from "./portal";
import * as probe from "./board-page-probes";
import { POPULATIONS, times } from "./populations";
import { printTable } from "./table";

const ENTRIES = 200;
const RUNS = 3;
const TARGETS = { speedUp: 8, freshMs: 2000, scriptKb: 180, stallMs: 100 };
const NO_RUNNER = { ASSAY_LOCAL_RUNNER: "false", ASSAY_EXAMPLES: "false" };

const random = seededRandom(1);

function simulatedEntry(name: string, tasks: number, lead = 0): ResultEntry {
  const runs = times(tasks, (task) => {
    const draw = POPULATIONS.skewed(random);
    return times(RUNS, (run) => ({
      ...{ task: `task-${task}`, run: `${run}`, status: "graded" as const, costUsd: null, hours: null },
      values: [{ subtask: null, metric: null, value: lead + draw() }],
    }));
  });
  return { name, model: null, people: null, budget: null, date: null, claims: [], runs: runs.flat() };
}

const add = (api: Api, entries: ResultEntry[]) =>
  api("POST /imports", {
    body: { benchmark: "simulated", create: {}, results: { format: "table", entries } },
  });

/** The slowest of three, each from the import's reply until the page's table holds the new leader. */
async function newResultMs(api: Api, page: string, tasks: number): Promise<number> {
  const waits = [];
  for (const lead of [1, 2, 3]) {
    const name = `newcomer-${lead}`;
    await add(api, [simulatedEntry(name, tasks, lead)]);
    waits.push(
      await probe.millisecondsOf(async () => {
        if (!(await probe.tablesOf(page)).includes(name)) throw new Error(`The page does not show ${name}.`);
      }),
    );
  }
  return Math.max(...waits);
}

async function measure(dataDir: string, tasks: number) {
  const settings = { ...NO_RUNNER, ASSAY_DATA_DIR: dataDir };
  const rendered = await withPortal({ ...settings, ASSAY_PAGE_CACHE_MB: "0" }, async (url, api) => {
    await add(
      api,
      times(ENTRIES, (index) => simulatedEntry(`agent-${index}`, tasks)),
    );
    return probe.requestsPerSecond(`${url}/benchmarks/simulated`);
  });

  return withPortal(settings, async (url, api) => {
    const page = `${url}/benchmarks/simulated`;
    const board = (query: string, slug = "simulated") =>
      probe.receive(`${url}/api/v1/benchmarks/${slug}/leaderboard${query}`);
    // A route's first request loads its code, whatever the size of the board.
    await board("", "starter");
    await probe.receive(`${url}/benchmarks/starter`);
    await probe.receive(`${url}/api/v1/health`);
    return {
      rendered,
      idle: await probe.healthDuring(url, () => sleep(2000)),
      cold: await probe.healthDuring(url, () => board("")),
      computing: await probe.healthDuring(url, () =>
        Promise.all(["iqm", "median", "mean"].map((stat) => board(`?stat=${stat}`))),
      ),
      rendering: await probe.healthDuring(url, () => probe.receive(page)),
      cached: await probe.requestsPerSecond(page),
      freshMs: await newResultMs(api, page, tasks),
      scriptKb: (await probe.gzippedScriptBytes(page)) / 1000,
    };
  });
}

for (const tasks of [20, 100]) {
  const dataDir = await mkdtemp(path.join(tmpdir(), "assay-bench-"));
  const found = await measure(dataDir, tasks).finally(() => rm(dataDir, { recursive: true, force: true }));
  const { rendered, cached, freshMs, scriptKb } = found;
  const stated = (what: string, figure: string) => [what, figure, "", ""];
  const held = (what: string, figure: string, target: string, met: boolean) => {
    if (!met) process.exitCode = 1;
    return [what, figure, target, met ? "met" : "MISSED"];
  };
  const ms = (value: number) => `${value.toFixed(0)} ms`;
  const wait = ({ worst, length }: typeof found.idle) => `${ms(worst)} in ${ms(length)}`;
  const unstalled = (what: string, during: typeof found.idle) =>
    held(
      what,
      wait(during),
      `idle + ${ms(TARGETS.stallMs)}`,
      during.worst < found.idle.worst + TARGETS.stallMs,
    );

  printTable(
    `A board of ${ENTRIES} entries × ${tasks} tasks × ${RUNS} runs, ${probe.CONNECTIONS} connections (${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version})`,
    ["What", "Measured", "Target", ""],
    [
      stated("Requests/s, rendered each time", rendered.toFixed(1)),
      stated("Requests/s, cached", cached.toFixed(0)),
      held(
        "Ratio",
        (cached / rendered).toFixed(0),
        `${TARGETS.speedUp}`,
        cached / rendered >= TARGETS.speedUp,
      ),
      held("A new result is on the page", ms(freshMs), ms(TARGETS.freshMs), freshMs < TARGETS.freshMs),
      held(
        "Script, gzipped",
        `${scriptKb.toFixed(0)} kB`,
        `${TARGETS.scriptKb} kB`,
        scriptKb < TARGETS.scriptKb,
      ),
      stated("Slowest /health: idle", wait(found.idle)),
      unstalled("while the board is first loaded and computed", found.cold),
      unstalled("while three statistics are computed", found.computing),
      stated("while the page is rendered", wait(found.rendering)),
    ],
  );
}
