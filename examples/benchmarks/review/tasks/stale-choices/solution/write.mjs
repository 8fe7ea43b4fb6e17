import { readFileSync } from "node:fs";

const { servers, jobs, runs, cells } = JSON.parse(readFileSync("results.json", "utf8"));
const periods = [...new Set(cells.map(({ period }) => period))];
const rowOf = (period) => cells.filter((cell) => cell.period === period);
const bestOf = (period) => rowOf(period).reduce((best, cell) => (cell.mean <= best.mean ? cell : best));
const winnersOf = (period) =>
  rowOf(period)
    .filter(({ mean }) => mean === bestOf(period).mean)
    .map(({ choices }) => choices)
    .join(" or ");
const line = (texts) => `| ${texts.join(" | ")} |`;

const [fresh, stale] = [periods[0], periods.at(-1)];
const most = rowOf(stale).at(-1);
const table = [
  line(["Period", ...rowOf(fresh).map(({ choices }) => `d = ${choices}`)]),
  line(["---", ...rowOf(fresh).map(() => "---")]),
  ...periods.map((period) =>
    line([period, ...rowOf(period).map(({ mean, error }) => `${mean.toFixed(2)} ± ${error.toFixed(2)}`)]),
  ),
];

console.log(`# How many choices, when loads are stale?

## Abstract

Sending each job to the least loaded of d sampled servers balances well when loads are fresh [1]. We simulate loads that
are refreshed only once a period. With fresh loads the best d that we tried is ${winnersOf(fresh)}. With a period of ${stale} jobs it is ${winnersOf(stale)},
with a gap of ${bestOf(stale).mean.toFixed(2)}, against ${most.mean.toFixed(2)} for d = ${most.choices}.

## Method

We send ${jobs} jobs to ${servers} servers. Each job samples d servers with replacement, and goes to the one that had the least
load at the last refresh. No job leaves. The gap is the fullest server's final load less the mean load.

## Results

The table gives the mean gap of ${runs} runs, with its standard error. Lower is better.

${table.join("\n")}

Within a period, a larger d sends more jobs to the few servers that looked emptiest. Queues show the same herding [2].

## Limits

There is one size of system, jobs are alike, and only the last moment is measured. The effect is known, and this is a
small replication.

## References

[1] Yossi Azar, Andrei Z. Broder, Anna R. Karlin and Eli Upfal. "Balanced Allocations". SIAM Journal on Computing, 1999.

[2] Michael Mitzenmacher. "How Useful Is Old Information?" IEEE Transactions on Parallel and Distributed Systems, 2000.`);
