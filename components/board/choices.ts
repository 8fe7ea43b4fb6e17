import type { BenchmarkView, Board, BoardEntry } from "@/lib/contracts/api/boards";
import { checkView, INTERVAL_METHODS, MAX_K, parseStat, statK, type Stat } from "@/lib/scoring";
import { statOf } from "./view";

const AVERAGES: Stat[] = ["mean", "median", "iqm"];
const USUAL_K = 3;

/** Best@1 is the mean, so it is never offered beside it. */
function statsUpTo(runs: number): Stat[] {
  if (runs < 1) return [];
  const ks = Array.from({ length: Math.min(runs, MAX_K) - 1 }, (_, index) => index + 2);
  return [...AVERAGES, ...ks.map((k): Stat => `best@${k}`)];
}

const fewestRuns = (tasks: BoardEntry["tasks"]) =>
  tasks.reduce((least, { runScores }) => Math.min(least, runScores.length), tasks[0]?.runScores.length ?? 0);

/** The statistics under which a row has a rank. */
export function statsRanking({ aggregates, tasks }: Pick<BoardEntry, "aggregates" | "tasks">): Stat[] {
  if (aggregates) {
    return aggregates.scores.flatMap(({ stat }) => (stat === "best@1" ? "mean" : (parseStat(stat) ?? [])));
  }
  return statsUpTo(fewestRuns(tasks));
}

/** Offers every statistic, naming those that would rank nobody, and only the intervals that could change a figure. */
export function switchChoices(benchmark: BenchmarkView, board: Board) {
  const stat = statOf(board);
  let most = 0;
  for (const { aggregates, tasks } of board.entries)
    if (!aggregates) most = Math.max(most, fewestRuns(tasks));
  const ranking = [
    ...statsUpTo(most),
    ...board.entries.filter((row) => row.aggregates).flatMap(statsRanking),
  ];
  const useful = new Set(ranking.length > 0 ? ranking : statsUpTo(benchmark.runsPerTask));
  const offered = new Set([stat, benchmark.defaultStat as Stat, ...useful]);
  const hasRuns = board.entries.some(({ aggregates }) => !aggregates) || board.entries.length === 0;
  const hasTasks = hasRuns || board.entries.some(({ tasks }) => tasks.some(({ score }) => score !== null));
  const ks = [...offered].flatMap((choice) => statK(choice) ?? []).sort((a, b) => a - b);
  const k = statK(stat) ?? ks.find((k) => k === benchmark.runsPerTask) ?? ks.at(-1) ?? USUAL_K;
  const stats: Stat[] = [`best@${k}`, ...AVERAGES];
  return {
    ks,
    stats,
    idle: stats.filter((choice) => !useful.has(choice === "best@1" ? "mean" : choice)),
    methods: INTERVAL_METHODS.filter(
      (method) =>
        method === board.interval.method ||
        (checkView(stat, method) === null && (method === "runs" ? hasRuns : hasTasks)),
    ),
  };
}
