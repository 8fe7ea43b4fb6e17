import { formatScore } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { BoardHeadline } from "../board/board-headline";
import { Bounds, isApproximate } from "../board/bounds";
import { headlineCaveats } from "../board/caveats";
import { EntryMarks } from "../board/entry-marks";
import { rankedAgents } from "../board/headline";
import { IntervalLegend } from "../board/interval-legend";
import { PendingRuns } from "../board/pending-runs";
import { entryAddress } from "../board/view";
import { AxisHead } from "../charts/axis-head";
import { IntervalStrip } from "../charts/interval-strip";
import { scaleFor } from "../charts/scale";
import { Link } from "../ui/link";

const SHOWN = 3;
const LINE = "grid grid-cols-1 gap-x-6 sm:grid-cols-[21.5rem_minmax(0,1fr)]";

export function BenchmarkCard({ benchmark, board }: { benchmark: BenchmarkView; board: Board }) {
  const top = rankedAgents(board).slice(0, SHOWN);
  const running = board.entries.filter(({ pending, rank }) => pending && rank === null).slice(0, SHOWN);
  // Three rows would stretch a sliver of the range across the card, and hide how much of it is left.
  const ends = board.unit === "percent" ? [{ score: 0, low: 0, high: 1, mean: null }] : [];
  const scale = scaleFor([...top, ...ends], board.baselines, board.unit);
  const href = `/benchmarks/${benchmark.slug}`;
  return (
    <article className="card grid grid-cols-1 gap-x-10 gap-y-5 p-4 sm:p-7 lg:grid-cols-[minmax(0,2fr)_minmax(0,3fr)]">
      <div className="space-y-3">
        <div>
          <h3 className="font-serif text-2xl font-semibold tracking-tight">
            <Link href={href} className="quiet-link">
              {benchmark.name}
            </Link>
          </h3>
          <p className="text-[0.8125rem] text-muted">
            {counted(benchmark.tasks.length, "task")} · {counted(board.entries.length, "entry", "entries")}
            {benchmark.runnable && " · takes agents"}
          </p>
        </div>
        <p className="text-sm text-muted">{benchmark.summary}</p>
        <BoardHeadline board={board} className="font-serif text-lg/snug" />
        <p className="text-sm text-muted empty:hidden">{headlineCaveats(board).join(" ")}</p>
        <Link href={href} aria-label={`Open the board: ${benchmark.name}`} className="button">
          Open the board
        </Link>
      </div>
      <div className="space-y-4 self-center">
        <div>
          {top.length + scale.lines.length > 0 && (
            <div className={LINE}>
              <div className="px-3 sm:col-start-2">
                <AxisHead {...scale} />
              </div>
            </div>
          )}
          {top.map((row) => (
            <div key={row.id} className={`${LINE} border-t border-line`}>
              <div className="grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-2 self-center pt-2 text-sm sm:pb-2">
                <span className="row-span-2 text-muted">{row.rank}</span>
                <Link
                  href={entryAddress(board, row.id)}
                  className="quiet-link line-clamp-2 font-medium wrap-anywhere"
                >
                  {row.entry}
                </Link>
                <Link
                  href={entryAddress(board, row.id, "runs")}
                  className="quiet-link text-right font-semibold"
                >
                  {formatScore(row.score, board.unit)}
                </Link>
                <span className="text-xs/6">
                  <EntryMarks {...row} />
                </span>
                <span className="text-right text-xs/6 text-muted">
                  <Bounds board={board} row={row} approximate={isApproximate(row)} />
                </span>
              </div>
              <div className="relative min-h-9">
                <div className="absolute inset-x-3 inset-y-0">
                  <IntervalStrip row={row} scale={scale} />
                </div>
              </div>
            </div>
          ))}
          {running.map(({ id, entry, pending }) => (
            <div key={id} className="border-t border-line py-2 text-sm">
              <Link href={entryAddress(board, id)} className="quiet-link block truncate font-medium">
                {entry}
              </Link>
              {pending && <PendingRuns {...pending} />}
            </div>
          ))}
          {top.length + running.length === 0 && (
            <p className="border-t border-line py-6 text-center text-sm text-muted">
              Ranked entries are drawn here.
            </p>
          )}
        </div>
        {top.length > 0 && <IntervalLegend board={board} rows={top} />}
      </div>
    </article>
  );
}
