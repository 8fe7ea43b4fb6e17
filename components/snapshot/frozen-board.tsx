import { formatBudget, formatScore, NONE } from "@/lib/boards/format";
import { withGradingKeys } from "@/lib/boards/grading";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { OWN_SCORE } from "@/lib/contracts/published";
import { caveats, lineName, detailsOn, levelName, markedBounds, statName } from "@/lib/exports/wording";
import { EntryMarks } from "../board/entry-marks";
import { IntervalLegend } from "../board/interval-legend";
import { OtherEntries, RunTally } from "../board/ledger-marks";
import { AxisHead } from "../charts/axis-head";
import { IntervalStrip } from "../charts/interval-strip";
import { scaleFor } from "../charts/scale";
import { Table } from "../ui/table";

/** Nothing here links to an entry's page, whose figures move on. */
export function FrozenBoard({ board: stored }: { board: Board }) {
  const board = withGradingKeys(stored);
  const { entries, unit } = board;
  const scale = scaleFor(entries, board.baselines, unit);
  const details = detailsOn(board, { marked: false });
  const hasMean = board.stat !== "mean";
  const about = (row: BoardEntry) => [...details(row), formatBudget(row.budget)].filter(Boolean).join(" · ");
  const lines = board.baselines.map((line) => `${lineName(line)}: ${formatScore(line.score, unit)}.`);
  const apart = board.humanResults.filter(({ apart, measure }) => apart !== null && measure === OWN_SCORE);

  return (
    <div className="space-y-3">
      <Table label="Standings">
        <thead>
          <tr>
            <th scope="col" className="w-px max-sm:pr-0">
              Rank
            </th>
            <th scope="col">Entry</th>
            <th scope="col" className="w-[36%] px-6 pb-0 max-md:hidden">
              <span className="sr-only">Score and interval</span>
              <AxisHead {...scale} />
            </th>
            <th scope="col" className="text-right whitespace-nowrap max-sm:pl-0">
              {statName(board)}
              <span className="block font-normal">{levelName(board)} interval</span>
            </th>
            {hasMean && (
              <th scope="col" className="text-right max-sm:pl-0">
                Mean
              </th>
            )}
            <th scope="col" className="text-right max-sm:hidden">
              Runs
            </th>
          </tr>
        </thead>
        <tbody>
          {entries.map((row) => (
            <tr key={row.id}>
              <td>{row.rank ?? NONE}</td>
              <th scope="row" className="wrap-anywhere">
                <span className="block font-medium">{row.entry}</span>
                <div className="text-xs text-muted">
                  {about(row) && `${about(row)} · `}
                  <EntryMarks {...row} people={null} />
                  <OtherEntries ledger={row.ledger} />
                  {row.unranked && <p>Unranked: {row.unranked}</p>}
                </div>
              </th>
              <td className="relative max-md:hidden">
                <div className="absolute inset-x-6 inset-y-0">
                  <IntervalStrip row={row.score === null ? { ...row, mean: null } : row} scale={scale} />
                </div>
              </td>
              <td className="text-right whitespace-nowrap max-sm:pl-0">
                <span className="font-semibold">{formatScore(row.score, unit)}</span>
                {row.low !== null && (
                  <span className="block text-xs text-muted">{markedBounds(row, unit)}</span>
                )}
              </td>
              {hasMean && <td className="text-right max-sm:pl-0">{formatScore(row.mean, unit)}</td>}
              <td className="text-right max-sm:hidden">
                {row.aggregates ? NONE : row.runs}
                {row.ledger && <RunTally runs={row.runs} ledger={row.ledger} />}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <div className="max-md:hidden">
        <IntervalLegend board={board} rows={entries} />
      </div>
      <p className="max-w-4xl text-xs text-muted">{[...lines, ...caveats(board)].join(" ")}</p>
      {apart.map((result) => (
        <p key={result.slug} className="max-w-4xl text-xs text-muted">
          Not drawn: {result.label}, {formatScore(result.score, unit)}. {result.apart}
        </p>
      ))}
    </div>
  );
}
