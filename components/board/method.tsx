import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { MIN_TASKS_FOR_INTERVAL, statLabel } from "@/lib/scoring";
import { Fact, Facts } from "../ui/facts";
import { Link } from "../ui/link";
import { isApproximate } from "./bounds";
import { explainStat, INTERVALS, NORMALIZATION_WORDS, TERMS } from "./glossary";
import { trackInWords } from "./track-limits";
import { nameInterval, statOf, statQuery } from "./view";

export function Method({ benchmark, board }: { benchmark: BenchmarkView; board: Board }) {
  const stat = statOf(board);
  const query = statQuery(board) + (board.track ? `&track=${board.track}` : "");
  return (
    <div className="max-w-4xl space-y-3">
      <Facts>
        <Fact name="Scores">
          {NORMALIZATION_WORDS[benchmark.normalization]} A missing result scores {benchmark.floor ?? 0}.
        </Fact>
        <Fact name={statLabel(stat)}>{explainStat(stat)}</Fact>
        <Fact name="Intervals">{explainIntervals(board)}</Fact>
        <Fact name="Runs">
          {benchmark.runnable
            ? `A submission makes ${counted(benchmark.runsPerTask, "run")} on each task. Submitting the same agent again adds runs and never replaces them.`
            : "This portal does not hold the tasks’ files, so it runs no agent on them. Every row was published or imported."}
        </Fact>
        {benchmark.tracks.length > 0 && (
          <Fact name="Limits">
            {benchmark.tracks.map((track) => (
              <p key={track.slug}>{trackInWords(track)}.</p>
            ))}
          </Fact>
        )}
        <Fact name="Data">
          <a href={`/api/v1/benchmarks/${benchmark.slug}/leaderboard?${query}`} className="link">
            This board as JSON
          </a>
          , edition {benchmark.edition} of its tasks and rules.
        </Fact>
      </Facts>
      <Link href="/method" className="link inline-block text-sm">
        Each figure, with a worked example
      </Link>
    </div>
  );
}

function explainIntervals(board: Board): string {
  const { interval, tasks, entries } = board;
  const approximate = entries.filter(isApproximate).length;
  const wilson = approximate > 0 && `${nameInterval(board, "wilson")}. ${TERMS.approximate}`;
  if (wilson && approximate === entries.length) return wilson;
  const own =
    interval.unit === "tasks" && tasks.length < MIN_TASKS_FOR_INTERVAL
      ? `None: an interval over tasks needs at least ${MIN_TASKS_FOR_INTERVAL} of them.`
      : `${nameInterval(board)}. ${INTERVALS[interval.method].means}`;
  return wilson ? `${own} For a published pass rate: ${wilson}` : own;
}
