import { memo } from "react";
import { categoryFigure } from "@/lib/boards/filter";
import { formatScore, NONE } from "@/lib/boards/format";
import type { Board } from "@/lib/contracts/api/boards";
import type { Stat } from "@/lib/scoring";
import { statK, statWord } from "@/lib/scoring/view";
import { IntervalStrip } from "../charts/interval-strip";
import type { Scale } from "../charts/scale";
import { formatShare } from "../ui/format";
import { Link } from "../ui/link";
import { useAddress } from "../ui/use-address";
import { Bounds } from "./bounds";
import { COMPARE_FORM } from "./compare-bar";
import { PendingRuns } from "./pending-runs";
import type { FilledColumns, TableRow } from "./standing";
import { RankCell, RunsAndCostCells } from "./standing-cells";
import { StandingName } from "./standing-name";
import { Verdict } from "./verdict";
import { compareAddress, entryAddress, type Shown } from "./view";

interface Props {
  board: Shown & Pick<Board, "benchmark">;
  row: TableRow;
  scale: Scale;
  columns: FilledColumns;
  category: string | undefined;
  picked: boolean;
  onPick: (id: string, picked: boolean) => void;
}

/** Remembered, so that a key pressed in the search draws no row again. */
export const StandingRow = memo(function StandingRow(props: Props) {
  const { board, row, scale, columns, category, picked, onPick } = props;
  // A plain anchor: a long board has a thousand of these, and each of the router's costs time to start.
  const opensRuns = (text: string, look = "quiet-link") =>
    text === NONE ? (
      NONE
    ) : (
      <a href={entryAddress(board, row.id, "runs")} className={look}>
        {text}
      </a>
    );
  const within = categoryFigure(row, category);

  return (
    <tr>
      <td className="pick">
        <label>
          <input
            type="checkbox"
            form={COMPARE_FORM}
            name="entries"
            value={row.id}
            aria-label={`Compare ${row.entry}`}
            checked={picked}
            onChange={(event) => onPick(row.id, event.target.checked)}
          />
        </label>
      </td>
      <RankCell {...row} />
      <StandingName row={row} href={entryAddress(board, row.id)} />
      <td className="score">
        {opensRuns(formatScore(row.score, board.unit), "lead quiet-link")}
        <span className="under">
          {row.score !== null && <Bounds board={board} row={row} approximate={row.approximate} />}
        </span>
      </td>
      {columns.mean && (
        <td className="mean">
          {opensRuns(formatScore(row.mean, board.unit))}
          <span className="under wide:hidden">mean</span>
        </td>
      )}
      <td className="plot">
        {row.score === null ? (
          <div className="text-[0.8125rem] text-muted max-wide:py-2">
            Unranked. {row.unranked} {row.ranksUnder && <RankedUnder stat={row.ranksUnder} />}
            {row.pending && <PendingRuns {...row.pending} />}
          </div>
        ) : (
          <div className="strip">
            <IntervalStrip row={row} scale={scale} />
          </div>
        )}
      </td>
      {within && (
        <td className="figure category" data-label={within.category}>
          {opensRuns(formatScore(within.score, board.unit), "quiet-link font-semibold")}
          <span className="under">
            <Bounds board={board} row={within} approximate={row.approximate} />
          </span>
        </td>
      )}
      {columns.completion && (
        <td className="figure" data-label="Completion">
          {opensRuns(formatShare(row.completion))}
        </td>
      )}
      {columns.improvementRate && (
        <td className="figure" data-label="Improved">
          {opensRuns(formatShare(row.improvementRate))}
        </td>
      )}
      <RunsAndCostCells row={row}>{opensRuns(row.runs.toLocaleString("en-US"))}</RunsAndCostCells>
      {columns.against && (
        <td className="verdict" data-label={`Against ${columns.against}`}>
          <Verdict
            board={board}
            test={row.verdict}
            href={compareAddress(board, [row.id, columns.against === "baseline" ? "baseline" : "reference"])}
          />
        </td>
      )}
    </tr>
  );
});

function RankedUnder({ stat }: { stat: Stat }) {
  const href = useAddress()({ stat, ...(statK(stat) !== null && { interval: null }) });
  return (
    <Link href={href} scroll={false} className="link whitespace-nowrap">
      Rank by {statWord(stat)}
    </Link>
  );
}
