import { curveLines, curveOf, ksOf, type CurvePoint } from "@/lib/boards/curve";
import { formatScore, NONE } from "@/lib/boards/format";
import { nameLine } from "../board/view";
import { Figure } from "../charts/figure";
import { PlotChart } from "../charts/late-charts";
import type { PlotSeries } from "../charts/plot";
import { humanLook, lineKeys, lookOf, markKey, MAX_SERIES, type Look } from "../charts/symbols";
import { Table } from "../ui/table";
import { LeftOut, Nothing } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, paged } from "./paging";
import { Heads, LineRows, NUMBER, RowHead } from "./parts";
import { bare, captionOf, type Scope } from "./scope";

const TITLE = "Best@k over k";

function seriesOf(name: string, points: CurvePoint[], look: Look, href?: string): PlotSeries {
  const gapped = points.some(({ k }, index) => index > 0 && k - points[index - 1]!.k > 1);
  return {
    look,
    join: gapped ? "gapped" : "straight",
    points: points.map(({ k, score }, index) => ({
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
  const curves = agents.map((row) => ({ row, points: curveOf(row, ks) }));
  const drawn = curves.filter(({ points }) => points.length > 0);
  const entries = paged(scope, drawn, entryPages(MAX_SERIES));
  const what =
    "The best score to expect from k runs of each task, averaged over the tasks. Best@1 is the mean; a steep curve means that luck matters. A dotted line spans a k that has no point.";

  return (
    <Figure
      title={TITLE}
      about={`${what} A figure in the table opens its entry under that k, with its interval.`}
      caption={captionOf(scope, what + entries.part)}
      legend={[
        ...entries.items.map(({ row }, index) => markKey(lookOf(index), row.label)),
        ...people.map(({ line }, index) => markKey(humanLook(index), line.label)),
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
                    <td key={k} className={NUMBER}>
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
    </Figure>
  );
}
