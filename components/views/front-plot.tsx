import { PlotChart } from "../charts/late-charts";
import type { Plot, PlotPoint } from "../charts/plot";
import { humanLook, LEADING, lineKeys, markKey, TRAILING } from "../charts/symbols";
import { intervalKeys } from "./parts";
import { bare, named, scoreLabel, type Row, type Scope } from "./scope";

export interface Placed {
  row: Row;
  x: number;
  /** Whether it is on the front. */
  leads: boolean;
}

/** With more, only those on the front are named and have their intervals drawn. */
const FEW = 20;

/** Cost and progress share one drawing: every entry, and a staircase through those that nothing before them beats. */
export function frontPlot({ board }: Scope, placed: Placed[], x: Plot["x"], front: string) {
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
  return {
    lines,
    legend: [
      ...groups.map(({ look, label }) => markKey(look, label)),
      ...lineKeys(lines),
      ...intervalKeys(board, rows, true),
    ],
    chart: (
      <PlotChart
        x={x}
        y={{ label: scoreLabel(board), unit: board.unit }}
        lines={lines.map(bare)}
        series={series}
      />
    ),
  };
}
