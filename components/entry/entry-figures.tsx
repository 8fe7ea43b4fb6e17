import {
  formatBudget,
  formatGap,
  formatHours,
  formatRankRange,
  formatScore,
  NONE,
} from "@/lib/boards/format";
import type { EntryView } from "@/lib/contracts/api/boards";
import { statLabel, statWord } from "@/lib/scoring";
import { Bounds, isApproximate } from "../board/bounds";
import { statsRanking } from "../board/choices";
import { explainStat, TERMS } from "../board/glossary";
import { IntervalLegend } from "../board/interval-legend";
import { PendingRuns } from "../board/pending-runs";
import { Cost, describeSourceRuns, UNKNOWN } from "../board/spending";
import { Verdict } from "../board/verdict";
import { compareAddress, nameLine, statOf } from "../board/view";
import { AxisHead } from "../charts/axis-head";
import { IntervalStrip } from "../charts/interval-strip";
import { scaleFor } from "../charts/scale";
import { Fact, Facts } from "../ui/facts";
import { Figure, Figures } from "../ui/figures";
import { formatShare } from "../ui/format";
import { Link } from "../ui/link";
import { Term } from "../ui/term";

/** Only an entry that is on the board can be compared. */
type Props = Pick<EntryView, "board" | "row"> & { onBoard: boolean };

export function EntryFigures({ board, row, onBoard }: Props) {
  const stat = statOf(board);
  const [other] = row.score === null ? statsRanking(row) : [];
  const budget = formatBudget(row.budget);
  const perTask = row.aggregates?.runsPerTask;
  return (
    <div className="card divide-y divide-line *:p-4 sm:*:px-6 sm:*:py-5">
      <div className="space-y-3">
        <Figures>
          <Figure
            name={<Term means={TERMS.rank}>Rank</Term>}
            note={row.rankRange && `range ${formatRankRange(row.rankRange)}`}
          >
            {row.rank ?? NONE}
          </Figure>
          <Figure
            name={<Term means={explainStat(stat)}>{statLabel(stat)}</Term>}
            note={row.score !== null && <Bounds board={board} row={row} approximate={isApproximate(row)} />}
          >
            {formatScore(row.score, board.unit)}
          </Figure>
          {stat !== "mean" && row.mean !== null && (
            <Figure name={<Term means={explainStat("mean")}>Mean</Term>}>
              {formatScore(row.mean, board.unit)}
            </Figure>
          )}
          {row.completion !== null && (
            <Figure name={<Term means={TERMS.completion}>Completion</Term>}>
              {formatShare(row.completion)}
            </Figure>
          )}
          {row.improvementRate !== null && (
            <Figure name={<Term means={TERMS.improved}>Improved</Term>}>
              {formatShare(row.improvementRate)}
            </Figure>
          )}
          {perTask === undefined ? (
            <Figure name={<Term means={TERMS.runs}>Runs</Term>}>{row.runs}</Figure>
          ) : (
            <Figure name={<Term means={describeSourceRuns(perTask)}>Runs</Term>} note="not published">
              {perTask === null ? UNKNOWN : `${perTask} per task`}
            </Figure>
          )}
          <Figure
            name={<Term means={TERMS.cost}>Cost</Term>}
            note={`${row.costUsd === null ? "" : "a run · "}budget ${budget ?? "unknown"}`}
          >
            <Cost usd={row.costUsd} />
          </Figure>
          {row.hours !== null && (
            <Figure name="Time" note="a run">
              {formatHours(row.hours)}
            </Figure>
          )}
        </Figures>
        {row.unranked && (
          <p className="text-sm text-muted">
            Unranked. {row.unranked}{" "}
            {other && (
              <Link href={`/entries/${row.id}?stat=${other}`} className="link">
                Show its {statWord(other)}
              </Link>
            )}
          </p>
        )}
        {row.pending && <PendingRuns {...row.pending} />}
      </div>
      {row.score !== null && <AgainstLines {...{ board, row, onBoard }} />}
    </div>
  );
}

function AgainstLines({ board, row, onBoard }: Props) {
  const scale = scaleFor([row], board.baselines, board.unit);
  const reference = board.baselines.find(({ id }) => id === "reference");
  const tests = [
    { id: "baseline", against: "baseline", test: row.versusBaseline },
    {
      id: "reference",
      against: reference ? nameLine(reference).toLowerCase() : "reference",
      test: row.versusReference,
    },
  ].flatMap(({ test, ...side }) => (test ? { ...side, test } : []));
  return (
    <div className="flex gap-x-12 gap-y-5 max-lg:flex-col lg:items-center">
      <div className="min-w-0 flex-1 space-y-3">
        <div className="px-3">
          <AxisHead {...scale} />
          <div className="h-12 border-t border-line">
            <IntervalStrip row={row} scale={scale} />
          </div>
        </div>
        <IntervalLegend board={board} rows={[row]} />
      </div>
      {tests.length > 0 && (
        <Facts>
          {tests.map(({ id, against, test }) => (
            <Fact key={against} name={`Against ${against}`}>
              <Verdict
                board={board}
                test={test}
                href={onBoard ? compareAddress(board, [row.id, id]) : null}
              />
              <span className="block text-xs text-muted">
                {formatGap(test.difference, board.unit)}
                {test.rough && ", rough"}
              </span>
            </Fact>
          ))}
        </Facts>
      )}
    </div>
  );
}
