import { formatScore } from "@/lib/boards/format";
import { withGradingKeys } from "@/lib/boards/grading";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { OWN_SCORE } from "@/lib/contracts/published";
import { detailsOn, provenanceNotes, statName } from "@/lib/exports/wording";
import { BoardCaveats, BoardFinding } from "../board/board-headline";
import { Bounds, isApproximate } from "../board/bounds";
import { EntryMarks } from "../board/entry-marks";
import { IntervalLegend } from "../board/interval-legend";
import { OtherEntries } from "../board/ledger-marks";
import { RankAndEntryHeads, RankCell, RunsAndCostCells } from "../board/standing-cells";
import { AxisHead } from "../charts/axis-head";
import { IntervalStrip } from "../charts/interval-strip";
import { scaleFor } from "../charts/scale";

/** Nothing here links to an entry's page, whose figures move on. */
export function FrozenBoard({ board: stored }: { board: Board }) {
  const board = withGradingKeys(stored);
  const reported = board.entries.filter(({ provenance }) => provenance === "reported");
  const apart = board.humanResults.filter(({ apart, measure }) => apart !== null && measure === OWN_SCORE);
  return (
    <>
      <BoardFinding frozen board={board}>
        <BoardCaveats board={board} hasNotes={false} />
      </BoardFinding>
      <div className="card">
        <FrozenStandings board={board} />
        <div className="border-t border-line p-3 wide:px-4">
          <IntervalLegend board={board} rows={board.entries} />
        </div>
      </div>
      <div className="max-w-4xl space-y-1 text-[0.8125rem] text-muted empty:hidden">
        {reported.length > 0 && <p>{provenanceNotes(reported)}</p>}
        {apart.map((result) => (
          <p key={result.slug}>
            Not drawn: {result.label}, {formatScore(result.score, board.unit)}. {result.apart}
          </p>
        ))}
      </div>
    </>
  );
}

function FrozenStandings({ board }: { board: Board }) {
  const { entries, unit } = board;
  const scale = scaleFor(entries, board.baselines, unit);
  const details = detailsOn(board, { marked: false });
  const hasMean = board.stat !== "mean";
  const about = (row: BoardEntry) =>
    details(row)
      .map((detail) => `${detail}\u00a0· `)
      .join("");
  return (
    <table aria-label="Standings" className="standings">
      <thead>
        <tr>
          <RankAndEntryHeads />
          <th scope="col" className="score">
            {statName(board)}
          </th>
          {hasMean && (
            <th scope="col" className="mean">
              Mean
            </th>
          )}
          <th scope="col" className="plot">
            <span className="sr-only">Score and interval</span>
            <AxisHead {...scale} />
          </th>
          {["Runs", "Cost and budget"].map((name) => (
            <th key={name} scope="col" className="figure max-wide:sr-only">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {entries.map((row) => (
          <tr key={row.id}>
            <RankCell {...row} />
            <th scope="row" className="entry">
              <span className="name line-clamp-none">{row.entry}</span>
              <span className="under">
                {about(row)}
                <EntryMarks {...row} people={null} />
                <OtherEntries ledger={row.ledger} />
              </span>
            </th>
            <td className="score">
              <span className="lead">{formatScore(row.score, unit)}</span>
              <span className="under">
                {row.score !== null && <Bounds board={board} row={row} approximate={isApproximate(row)} />}
              </span>
            </td>
            {hasMean && (
              <td className="mean">
                {formatScore(row.mean, unit)}
                <span className="under wide:hidden">mean</span>
              </td>
            )}
            <td className="plot">
              {row.score === null ? (
                <p className="text-[0.8125rem] text-muted max-wide:py-2">Unranked. {row.unranked}</p>
              ) : (
                <div className="strip">
                  <IntervalStrip row={row} scale={scale} />
                </div>
              )}
            </td>
            <RunsAndCostCells row={row}>{row.runs.toLocaleString("en-US")}</RunsAndCostCells>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
