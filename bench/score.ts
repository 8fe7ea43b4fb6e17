import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { seededRandom } from "@/lib/scoring/random";
import { ownPath } from "@/lib/server/root";
import { POPULATIONS, times } from "./populations";
import { measure, pythonWithScipy, typical, type Usage } from "./score-processes";
import { MACHINE, printTable } from "./table";

const ENTRIES = 1000;
const TASKS = 100;
const RUNS = 3;
const ROUNDS = 5;

/** Two sets of 10,000 resamples put a bound about 1% of the width apart; this is the most among 2,000 bounds. */
const TARGETS = { speedUp: 5, megabytes: 500, tenfold: 12, boundError: 0.06 };

const python = pythonWithScipy();
const folder = mkdtempSync(path.join(tmpdir(), "assay-bench-"));
const at = (name: string) => path.join(folder, name);

function writeRuns(entries: number): string {
  const file = at(`${entries}.csv`);
  const random = seededRandom(1);
  const tasks = times(TASKS, () => POPULATIONS.skewed(random));
  writeFileSync(file, "entry,task,run,score\n");
  for (let entry = 0; entry < entries; entry++) {
    const rows = tasks.flatMap((draw, task) =>
      times(RUNS, (run) => `entry-${entry},task-${task},${run + 1},${draw().toFixed(6)}\n`),
    );
    appendFileSync(file, rows.join(""));
  }
  return file;
}

const assay = (args: string[], output = "other") =>
  measure(python, [process.execPath, ownPath("bin", "assay.mjs"), "score", ...args], at(output));

const scipy = (file: string, mode: "each" | "all") =>
  measure(python, [python, ownPath("bench", "score-peer.py"), file, mode], at(mode));

/** A time means nothing unless both did the same work. */
function disagreement(ours: string, theirs: string) {
  type Row = { entry: string; score: number; low: number; high: number };
  const read = (name: string) => (JSON.parse(readFileSync(at(name), "utf8")) as { entries: Row[] }).entries;
  const mine = new Map(read(ours).map((row) => [row.entry, row]));
  const gaps = read(theirs).map(({ entry, score, low, high }) => {
    const row = mine.get(entry)!;
    const bound = Math.max(Math.abs(row.low - low), Math.abs(row.high - high)) / (high - low);
    return { score: Math.abs(row.score - score), bound };
  });
  if (gaps.length !== ENTRIES) throw new Error(`SciPy gave ${gaps.length} of the ${ENTRIES} entries.`);
  return {
    score: Math.max(...gaps.map((gap) => gap.score)),
    bound: Math.max(...gaps.map((gap) => gap.bound)),
  };
}

try {
  const file = writeRuns(ENTRIES);
  const references = at("references.csv");
  writeFileSync(
    references,
    `task,reference,baseline\n${times(TASKS, (task) => `task-${task},0.5,0.2\n`).join("")}`,
  );

  const small = writeRuns(ENTRIES / 10);
  // They take turns, as a shared machine's speed drifts from one minute to the next.
  const rounds = times(ROUNDS, () => ({
    each: scipy(file, "each"),
    json: assay([file, "--json"], "ours"),
    table: assay([file]),
    batched: scipy(file, "all"),
    tenth: assay([small, "--json"]),
  }));
  const of = (name: keyof (typeof rounds)[number]) => typical(rounds.map((round) => round[name]));
  const [each, json, table, batched, tenth] = [
    of("each"),
    of("json"),
    of("table"),
    of("batched"),
    of("tenth"),
  ];
  const tenfold = assay([writeRuns(ENTRIES * 10), "--json"]);
  const measured: [string, Usage][] = [
    ["scipy.stats.bootstrap, a call for each entry", each],
    ["scipy.stats.bootstrap, one batched call", batched],
    ["assay score --json", json],
    ["assay score", table],
    ...["mean", "median", "iqm"].map((stat): [string, Usage] => [
      `assay score --json --stat ${stat}`,
      assay([file, "--json", "--stat", stat]),
    ]),
    ["assay score --json --reference (two paired tests)", assay([file, "--json", "--reference", references])],
    ["assay score --json, 100 entries", tenth],
    ["assay score --json, 10,000 entries", tenfold],
  ];
  const version = execFileSync(python, ["-c", "import scipy; print(scipy.__version__)"]).toString().trim();
  const machine = `${MACHINE}, SciPy ${version}`;
  printTable(
    `Whole processes: 1,000 entries, ${TASKS} tasks, ${RUNS} runs a task, 10,000 resamples (${machine})`,
    ["Program", "Seconds", "CPU seconds", "Peak MB"],
    measured.map(([name, used]) => [
      name,
      used.seconds.toFixed(2),
      used.cpuSeconds.toFixed(2),
      used.megabytes.toFixed(0),
    ]),
  );

  const gap = disagreement("ours", "each");
  const atLeast = (name: string, value: number, target: number) => ({
    name,
    value,
    target: `≥ ${target}`,
    met: value >= target,
  });
  const atMost = (name: string, value: number, target: number) => ({
    name,
    value,
    target: `≤ ${target}`,
    met: value <= target,
  });
  const checks = [
    atLeast("Times as fast as a call for each entry: --json", each.seconds / json.seconds, TARGETS.speedUp),
    atLeast(
      "Times as fast as a call for each entry: the table",
      each.seconds / table.seconds,
      TARGETS.speedUp,
    ),
    atLeast("Times as fast as one batched call: --json", batched.seconds / json.seconds, 1),
    atMost("Peak MB", Math.max(json.megabytes, table.megabytes), TARGETS.megabytes),
    atMost("Time for 1,000 entries over 100", json.seconds / tenth.seconds, TARGETS.tenfold),
    atMost("Time for 10,000 entries over 1,000", tenfold.seconds / json.seconds, TARGETS.tenfold),
    atMost("Largest gap from SciPy's score", gap.score, 1e-9),
    atMost("Largest gap from SciPy's bound, as a share of the width", gap.bound, TARGETS.boundError),
  ];
  printTable(
    "Targets",
    ["Measure", "Found", "Target", "Met"],
    checks.map(({ name, value, target, met }) => [name, value.toPrecision(3), target, met ? "yes" : "NO"]),
  );
  if (checks.some(({ met }) => !met)) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
