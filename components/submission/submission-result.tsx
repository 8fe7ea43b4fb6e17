import { formatGap, formatRankRange, formatScore, NONE } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import { statLabel } from "@/lib/scoring";
import { Bounds } from "../board/bounds";
import { explainStat, TERMS } from "../board/glossary";
import { Verdict } from "../board/verdict";
import { statOf } from "../board/view";
import { api } from "../ui/api";
import { Fact, Facts } from "../ui/facts";
import { Figure, Figures } from "../ui/figures";
import { Link } from "../ui/link";
import { Term } from "../ui/term";
import { useReply } from "../ui/use-reply";

/** What a finished submission has come to: its entry's row, which rests on the entry's other submissions too. */
export function SubmissionResult({ entry: id }: { entry: string }) {
  const { reply } = useReply((signal) => api("GET /entries/{id}", { params: { id }, signal }));
  if (!reply) return null;
  const { board, row } = reply;
  const stat = statOf(board);
  return (
    <section aria-label="Result" className="card flex flex-wrap items-center gap-x-12 gap-y-3 p-4 sm:px-6">
      {row.score !== null && (
        <div className="max-sm:w-full">
          <Figures>
            <Figure
              name={<Term means={explainStat(stat)}>{statLabel(stat)}</Term>}
              note={<Bounds board={board} row={row} />}
            >
              {formatScore(row.score, board.unit)}
            </Figure>
            <Figure
              name={<Term means={TERMS.rank}>Rank</Term>}
              note={row.rankRange && `range ${formatRankRange(row.rankRange)}`}
            >
              {row.rank ?? NONE}
            </Figure>
          </Figures>
        </div>
      )}
      {row.versusBaseline && (
        <Facts>
          <Fact name="Against baseline">
            <Verdict board={board} test={row.versusBaseline} href={null} />
            <span className="block text-xs text-muted">
              {formatGap(row.versusBaseline.difference, board.unit)}
              {row.versusBaseline.rough && ", rough"}
            </span>
          </Fact>
        </Facts>
      )}
      <p className="text-sm text-muted lg:not-first:ml-auto">
        {row.unranked ? `Unranked. ${row.unranked}` : `From the entry’s ${counted(row.runs, "run")}.`}{" "}
        <Link href={`/entries/${id}`} className="link">
          See all its figures
        </Link>
      </p>
    </section>
  );
}
