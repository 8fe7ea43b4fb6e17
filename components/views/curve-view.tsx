import { curveLines, curveOf, ksOf, type CurvePoint } from "@/lib/boards/curve";
import { formatScore, NONE } from "@/lib/boards/format";
import { statK } from "@/lib/scoring";
import { Bounds, isApproximate } from "../board/bounds";
import { nameLine, statOf } from "../board/view";
import { ChartFigure } from "../charts/chart-figure";
import { PlotChart } from "../charts/late-charts";
import type { PlotPoint, PlotSeries } from "../charts/plot";
import { bare } from "../charts/scale";
import { humanLook, lineKeys, lookOf, markKey, MAX_SERIES, type SeriesLook } from "../charts/symbols";
import { Table } from "../ui/table";
import { LeftOut, Nothing } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, withPager } from "./paging";
import { Heads, intervalKeys, LineRows, RowHead } from "./parts";
import { captionOf, type Scope } from "./scope";

const TITLE = "Best@k over k";

type Point = CurvePoint & Pick<PlotPoint, "low" | "high">;

function seriesOf(name: string, points: Point[], look: SeriesLook, href?: string): PlotSeries {
  const gapped = points.some(({ k }, index) => index > 0 && k - points[index - 1]!.k > 1);
  return {
    look,
    join: gapped ? "gapped" : "straight",
    points: points.map(({ k, score, ...bounds }, index) => ({
      ...bounds,
      x: k,
      y: score,
      name,
      href,
      named: index === points.length - 1,
    })),
  };
}

export function CurveView(scope: Scope) {
  const { board, rows } = scope;
  const ks = ksOf(rows, board);
  if (ks.length < 2) {
    return (
      <Nothing scope={scope} title={TITLE}>
        A curve needs an entry with two or more runs on every task, or a source that gives a Best@k.
      </Nothing>
    );
  }
  const marks = curveLines(board, ks).map((mark) => ({
    ...mark,
    line: { ...mark.line, label: nameLine(mark.line) },
  }));
  const levels = marks.filter(({ level }) => level).map(({ line }) => line);
  // People stand on every page, with the points that their own attempts give.
  const people = marks.filter(({ level }) => !level);
  const agents = rows.filter((row) => !people.some(({ line }) => line.id === row.id));
  // The board has resampled its rows for its own statistic alone, which is one k of the curve or none.
  const boardK = board.stat === "mean" ? 1 : statK(statOf(board));
  const curves = agents.map((row) => ({
    row,
    points: curveOf(row, ks).map((point) =>
      point.k === boardK ? { ...point, low: row.low, high: row.high } : point,
    ),
  }));
  const drawn = curves.filter(({ points }) => points.length > 0);
  const entries = withPager(scope, drawn, entryPages(MAX_SERIES));
  const bounded = entries.items
    .map(({ row }) => row)
    .filter(({ low }) => low !== null && ks.some((k) => k === boardK));
  const what = `The best score to expect from k runs of each task, averaged over the tasks. Best@1 is the mean; a steep curve means that luck matters. A dotted line spans a k that has no point. ${
    bounded.length > 0 ? `Intervals are drawn at k = ${boardK} only` : "No interval is drawn"
  }, as an interval holds for one k and not for a whole curve.`;

  return (
    <ChartFigure
      title={TITLE}
      about={`${what} Choose Mean or a Best@k above for the intervals at that k.`}
      caption={captionOf(scope, what + entries.part)}
      legend={[
        ...entries.items.map(({ row }, index) => markKey(lookOf(index), row.label)),
        ...people.map(({ line }, index) => markKey(humanLook(index), line.label)),
        ...intervalKeys(board, bounded, true),
        ...lineKeys(levels),
      ]}
      controls={entries.pager}
      table={
        <Table label={TITLE}>
          <Heads names={ks.map((k) => `Best@${k}`)} />
          <tbody>
            {entries.items.map(({ row, points }) => (
              <tr key={row.id}>
                <RowHead label={row.label} href={row.href} />
                {ks.map((k) => {
                  const point = points.find((each) => each.k === k);
                  return (
                    <td key={k} className="number">
                      {point ? (
                        <a
                          href={`/entries/${row.id}?stat=${k === 1 ? "mean" : `best@${k}`}`}
                          className="quiet-link"
                        >
                          {formatScore(point.score, board.unit)}
                        </a>
                      ) : (
                        NONE
                      )}
                      {point && k === boardK && (
                        <span className="under">
                          <Bounds board={board} row={row} approximate={isApproximate(row)} />
                        </span>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
            <LineRows
              board={board}
              columns={ks.map((k) =>
                marks.flatMap(({ line, points }) =>
                  points.filter((point) => point.k === k).map(({ score }) => ({ ...line, score })),
                ),
              )}
            />
          </tbody>
        </Table>
      }
      notes={
        <>
          <LineNotes
            board={board}
            lines={marks.map(({ line }) => line)}
            otherwise="It is no figure for any of these k."
          />
          <LeftOut
            rows={curves.filter(({ points }) => points.length === 0).map(({ row }) => row)}
            why="with no mean or Best@k over every task"
            detail={(row) => row.unranked}
          />
        </>
      }
    >
      <PlotChart
        x={{ label: "k, the runs of each task", kind: "k" }}
        y={{ label: "Best@k", unit: board.unit }}
        lines={levels.map(bare)}
        series={[
          ...people.map(({ line, points }, index) => seriesOf(line.label, points, humanLook(index))),
          ...entries.items.map(({ row, points }, index) =>
            seriesOf(row.label, points, lookOf(index), row.href),
          ),
        ]}
      />
    </ChartFigure>
  );
}
