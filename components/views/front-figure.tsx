import type { ReactNode } from "react";
import { ChartFigure } from "../charts/chart-figure";
import { PlotChart } from "../charts/late-charts";
import type { Plot, PlotPoint } from "../charts/plot";
import { bare } from "../charts/scale";
import { humanLook, LEADING, lineKeys, markKey, TRAILING } from "../charts/symbols";
import { Table } from "../ui/table";
import { Unranked } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, withPager } from "./paging";
import { EstimateCell, Heads, intervalKeys, LineRows, RowHead } from "./parts";
import { captionOf, named, scoreLabel, type LabelledEntry, type Scope } from "./scope";

interface Placed {
  row: LabelledEntry;
  x: number;
  /** Whether it is on the front. */
  leads: boolean;
}

interface Column<Point> {
  head: string;
  cell: (point: Point) => ReactNode;
}

interface Props<Point> {
  scope: Scope;
  title: string;
  /** What is drawn. A saved chart takes this, and not `about`. */
  what: string;
  about?: string;
  placed: Point[];
  x: Plot["x"];
  /** Names the staircase. */
  front: string;
  /** The table's columns, on either side of the score. */
  before?: Column<Point>[];
  after: Column<Point>[];
  controls?: ReactNode;
  /** Accounts for the ranked entries that have no place on `x`. */
  leftOut: ReactNode;
}

/** With more, only those on the front are named and have their intervals drawn. */
const FEW = 20;

/** Cost and progress share one drawing: every entry, and a staircase through those that nothing before them beats. */
export function FrontFigure<Point extends Placed>(props: Props<Point>) {
  const { scope, title, what, about = what, placed, x, front, before = [], after, controls, leftOut } = props;
  const { board } = scope;
  const lines = named(board.baselines);
  const pointOf = ({ row, x, leads }: Placed): PlotPoint => ({
    x,
    y: row.score!,
    name: row.label,
    href: row.href,
    ...((leads || placed.length <= FEW) && { named: true, low: row.low, high: row.high }),
  });
  const groups = [
    { label: front, look: LEADING, join: "steps" as const, has: ({ leads }: Placed) => leads },
    { label: "People", look: humanLook(), has: ({ row }: Placed) => row.people !== null },
    {
      label: "Other entries",
      look: TRAILING,
      has: ({ row, leads }: Placed) => !leads && row.people === null,
    },
  ].filter(({ has }) => placed.some(has));
  const series = groups.map(({ look, join, has }) => ({
    look,
    join,
    points: placed.filter(has).map(pointOf),
  }));
  const rows = placed.map(({ row }) => row);
  const entries = withPager(scope, placed, entryPages(25));
  const cells = (columns: Column<Point>[], point: Point) =>
    columns.map(({ head, cell }) => (
      <td key={head} className="number">
        {cell(point)}
      </td>
    ));

  return (
    <ChartFigure
      title={title}
      about={about}
      caption={captionOf(scope, what)}
      legend={[
        ...groups.map(({ look, label }) => markKey(look, label)),
        ...lineKeys(lines),
        ...intervalKeys(board, rows, true),
      ]}
      controls={controls}
      table={
        <>
          <Table label={title}>
            <Heads
              names={[...before.map(({ head }) => head), scoreLabel(board), ...after.map(({ head }) => head)]}
            />
            <tbody>
              {entries.items.map((point) => (
                <tr key={point.row.id}>
                  <RowHead label={point.row.label} href={point.row.href} />
                  {cells(before, point)}
                  <EstimateCell board={board} figure={point.row} />
                  {cells(after, point)}
                </tr>
              ))}
              <LineRows board={board} columns={[...before.map(() => []), lines, ...after.map(() => [])]} />
            </tbody>
          </Table>
          {entries.pager}
        </>
      }
      notes={
        <>
          <LineNotes board={board} lines={lines} />
          {leftOut}
          <Unranked rows={scope.rows} />
        </>
      }
    >
      <PlotChart
        x={x}
        y={{ label: scoreLabel(board), unit: board.unit }}
        lines={lines.map(bare)}
        series={series}
      />
    </ChartFigure>
  );
}
