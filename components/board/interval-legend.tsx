import type { BoardEntry } from "@/lib/contracts/api/boards";
import { statLabel } from "@/lib/scoring/view";
import { Key, Legend } from "../charts/legend";
import { MEAN_MARK, SCORE_MARK } from "../charts/marks";
import { lineStyle } from "../charts/scale";
import { Term } from "../ui/term";
import { isApproximate } from "./bounds";
import { explainStat, INTERVALS, LINES, TERMS } from "./glossary";
import { nameInterval, nameLine, statOf, type BoardView } from "./view";

export function IntervalLegend({ board, rows }: { board: BoardView; rows: BoardEntry[] }) {
  const stat = statOf(board);
  const methods = new Set(rows.flatMap(({ intervalMethod }) => intervalMethod ?? []));
  return (
    <Legend>
      <Key mark={SCORE_MARK}>
        <Term means={explainStat(stat)}>{statLabel(stat)}</Term>
      </Key>
      {stat !== "mean" && rows.some(({ mean }) => mean !== null) && (
        <Key mark={<g transform="translate(0 -11)">{MEAN_MARK}</g>}>
          <Term means={explainStat("mean")}>Mean</Term>
        </Key>
      )}
      {board.baselines.map((line) => (
        <Key key={line.id} mark={<line y1="-8" y2="8" {...lineStyle(line)} />}>
          <Term means={LINES[line.kind]}>{nameLine(line)}</Term>
        </Key>
      ))}
      {[...methods].map((method) => (
        <Key
          key={method}
          mark={<path d="M-7-4v8M7-4v8M-7 0h14" strokeWidth="1.5" className="stroke-accent" />}
        >
          <Term means={INTERVALS[method].means}>{nameInterval(board, method)}</Term>
          {method === "wilson" && rows.some(isApproximate) && (
            <>
              {" · "}
              <Term means={TERMS.approximate}>approximate</Term>
            </>
          )}
          {rows.some((row) => row.rough && row.intervalMethod === method) && (
            <>
              {" · "}
              <Term means={TERMS.rough}>rough</Term>
            </>
          )}
        </Key>
      ))}
    </Legend>
  );
}
