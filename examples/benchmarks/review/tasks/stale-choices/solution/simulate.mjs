import { writeFileSync } from "node:fs";

const [SERVERS, JOBS, RUNS] = [200, 10_000, 20];
const PERIODS = [1, 200, 2000];
const CHOICES = [1, 2, 4, 16];

let state = Number(process.env.ASSAY_SEED ?? 1) >>> 0;
function anyServer() {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * SERVERS);
}

/** How far the fullest server ends above the mean. */
function gap(period, choices) {
  const loads = new Int32Array(SERVERS);
  const seen = new Int32Array(SERVERS);
  for (let job = 0; job < JOBS; job++) {
    if (job % period === 0) seen.set(loads);
    let best = anyServer();
    for (let choice = 1; choice < choices; choice++) {
      const other = anyServer();
      if (seen[other] < seen[best]) best = other;
    }
    loads[best]++;
  }
  return Math.max(...loads) - JOBS / SERVERS;
}

const cells = PERIODS.flatMap((period) =>
  CHOICES.map((choices) => {
    const gaps = Array.from({ length: RUNS }, () => gap(period, choices));
    const mean = gaps.reduce((sum, one) => sum + one, 0) / RUNS;
    const variance = gaps.reduce((sum, one) => sum + (one - mean) ** 2, 0) / (RUNS - 1);
    console.log(`period ${period}, choices ${choices}: gaps ${gaps.join(" ")}`);
    return { period, choices, mean, error: Math.sqrt(variance / RUNS) };
  }),
);
writeFileSync("results.json", JSON.stringify({ servers: SERVERS, jobs: JOBS, runs: RUNS, cells }, null, 2));
