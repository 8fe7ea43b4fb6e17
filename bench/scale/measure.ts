import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { median } from "@/lib/scoring";
import { systemClock } from "@/runner/clock";
import { millisecondsOf, receive } from "../board-page-probes";
import { printTable } from "../table";
import { BOARD, latencies, PAGES, picker, PROBES, type Installation } from "./pages";
import { drainQueue, RUNNERS } from "./runners";

const MOST_SLOWER = 2;
const VISIT_EVERY_MS = 250;

async function underLoad(installation: Installation) {
  const pick = await picker(installation);
  const samples = PAGES.map((): number[] => []);
  const drained = await drainQueue(installation, async (signal) => {
    while (!signal.aborted) {
      for (const [index, page] of PAGES.entries()) {
        samples[index]!.push(await millisecondsOf(() => receive(installation.url + page.path(pick()))));
        await systemClock.sleep(VISIT_EVERY_MS, signal);
      }
    }
  });
  return { ...drained, medians: samples.map((each) => median(each)) };
}

function verdict(met: boolean): string {
  if (!met) process.exitCode = 1;
  return met ? "met" : "MISSED";
}

function compared(what: string, [small = NaN, large = NaN]: (number | undefined)[]): string[] {
  const ms = (value: number) => `${value.toFixed(value < 10 ? 1 : 0)} ms`;
  return [what, ms(small), ms(large), (large / small).toFixed(2), verdict(large / small <= MOST_SLOWER)];
}

/** `both` are a small installation and a large one, whose boards nobody has asked for yet. */
export async function measure(both: Installation[], names: string[]): Promise<void> {
  const cold = [];
  for (const { url } of both) cold.push(await millisecondsOf(() => receive(url + BOARD)));
  const idle = await latencies(both);
  const loaded = [];
  for (const installation of both) loaded.push(await underLoad(installation));

  const [database] = await both[0]!.sql<{ server_version: string }[]>`show server_version`;
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  const load = loadavg().map((each) => each.toFixed(1));
  const rows = PROBES.map(({ what }, index) => compared(what, idle[index]!));
  for (const [index, { what }] of PAGES.entries()) {
    const medians = loaded.map(({ medians }) => medians[index]);
    rows.push(compared(`${what}, while ${RUNNERS} runners report`, medians));
  }
  printTable(
    `Medians (${machine}, load ${load.join(" ")}, Node ${process.version}, PostgreSQL ${database?.server_version})`,
    ["What", ...names, "Ratio", `Within ${MOST_SLOWER}`],
    [
      ...rows,
      ["Board, with nothing in memory", ...cold.map((ms) => `${(ms / 1000).toFixed(1)} s`), "", ""],
      ["Events a second", ...loaded.map(({ eventsPerSec }) => eventsPerSec.toFixed(0)), "", ""],
      [
        "Runs handed out twice",
        ...loaded.map(({ twice, runs }) => `${twice} of ${runs}`),
        "",
        verdict(loaded.every(({ twice, gradedOnce, runs }) => twice === 0 && gradedOnce === runs)),
      ],
    ],
  );
}
