import { formatScore } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { OWN_SCORE } from "@/lib/contracts/published";
import { statK, statLabel, TIE } from "@/lib/scoring";
import { Bounds, isApproximate } from "../board/bounds";
import { isImported, withoutHumanLine } from "../board/caveats";
import { EntryMarks } from "../board/entry-marks";
import { LINES } from "../board/glossary";
import { headline, rankedAgents, type Lead } from "../board/headline";
import { entryAddress, statOf } from "../board/view";
import { Link } from "../ui/link";
import { Term } from "../ui/term";

interface Summed {
  benchmark: BenchmarkView;
  board: Board;
}

const HEADS = [
  "Benchmark",
  "Best agent",
  "Score and interval",
  "Is the lead real?",
  "Baseline",
  "Human result",
];

/** The answer, and its ground. */
const LEADS: Record<Lead, [string, string]> = {
  tested: ["Yes", "by a paired test"],
  rough: ["Probably", "by a rough paired test"],
  close: ["Too close to call", "by a paired test"],
  overlapping: ["Unproven", "within the margin"],
  untested: ["Unproven", "no test is possible"],
  tied: ["No", "it is a tie"],
  alone: ["No rival", "only one is ranked"],
};

/** Every benchmark on a line: its best agent, how sure that is, its baseline and its human result. */
export function Summary({ boards }: { boards: Summed[] }) {
  return (
    <div className="card">
      <table aria-label="Benchmarks" className="summary">
        <thead>
          <tr>
            {HEADS.map((head) => (
              <th key={head} scope="col">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {boards.map(({ benchmark, board }) => (
            <tr key={benchmark.slug}>
              <th scope="row">
                <Link
                  href={`/benchmarks/${benchmark.slug}`}
                  className="quiet-link font-serif text-[1.0625rem]/6 font-semibold text-accent"
                >
                  {benchmark.name}
                </Link>
                <span className="under">
                  {counted(benchmark.tasks.length, "task")} ·{" "}
                  {counted(board.entries.length, "entry", "entries")}
                </span>
              </th>
              <BestAgent board={board} />
              <td data-label="Baseline">
                <Baseline board={board} />
              </td>
              <td data-label="Human result">
                <Human board={board} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function BestAgent({ board }: { board: Board }) {
  const [best, ...rest] = rankedAgents(board);
  const { lead } = headline(board);
  if (!best || !lead) {
    return (
      <td colSpan={3} className="text-muted">
        {board.entries.some(({ pending }) => pending)
          ? "Its first runs are under way."
          : "No agent is ranked yet."}
      </td>
    );
  }
  const agents = board.entries.filter(({ people }) => !people).length;
  const tied = rest.filter(({ rank }) => rank === best.rank).length;
  const [answer, ground] = LEADS[lead];
  return (
    <>
      <td data-label="Best agent" className="max-lg:col-span-2">
        <Link href={entryAddress(board, best.id)} className="quiet-link line-clamp-2 w-fit font-medium">
          {best.entry}
        </Link>
        <span className="under">
          {tied > 0 && `tied with ${counted(tied, "other")} · `}
          {agents > rest.length + 1 && `${rest.length + 1} of ${agents} ranked · `}
          <EntryMarks {...best} />
        </span>
      </td>
      <td data-label="Score">
        <Link href={entryAddress(board, best.id, "runs")} className="lead quiet-link">
          {formatScore(best.score, board.unit)}
        </Link>
        <span className="under">
          {statLabel(statOf(board))} · <Bounds board={board} row={best} approximate={isApproximate(best)} />
          {statK(statOf(board)) !== null &&
            best.mean !== null &&
            ` · mean\u00a0${formatScore(best.mean, board.unit)}`}
        </span>
      </td>
      <td data-label="Is the lead real?">
        <span className="font-medium">{answer}</span> <span className="under">{ground}</span>
      </td>
    </>
  );
}

function Baseline({ board }: { board: Board }) {
  const line = board.baselines.find(({ id }) => id === "baseline");
  if (!line) return <span className="text-muted">None</span>;
  const best = rankedAgents(board)[0]?.score ?? Infinity;
  return (
    <>
      <span className="lead">{formatScore(line.score, board.unit)}</span>
      {line.score > best + TIE && <span className="under">above the best agent</span>}
    </>
  );
}

function Human({ board }: { board: Board }) {
  const line = board.baselines.find(({ human }) => human);
  if (line) {
    return (
      <>
        <span className="lead text-human">{formatScore(line.score, board.unit)}</span>
        <span className="under">
          <Term means={LINES[line.kind]}>{line.label}</Term>
        </span>
      </>
    );
  }
  const [result] = board.humanResults;
  if (!result && !board.entries.some(({ people }) => people))
    return <span className="text-muted">{isImported(board) ? "None on record" : "None published"}</span>;
  const own = board.humanResults.find(({ measure }) => measure === OWN_SCORE);
  return (
    <>
      <Term means={withoutHumanLine(board)}>Not comparable</Term>
      <span className="under">
        {own
          ? `${formatScore(own.score, board.unit)} on ${own.scope}`
          : result
            ? "measured another way"
            : "see its row"}
      </span>
    </>
  );
}
