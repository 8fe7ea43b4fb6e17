"use client";

import { useRouter } from "next/navigation";
import { CartesianGrid, ReferenceLine, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from "recharts";
import { axisOver } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import { axisProps, labelBelow, TICK, Tip } from "./chart-parts";
import { acrossAxis, FORMATS, type Plot, type PlotPoint } from "./plot";
import { PlotNames } from "./plot-names";
import { GRID, Mark, strokeOf } from "./symbols";

/** Curves share their values of k, so their intervals stand side by side, this many pixels apart. */
const DODGE = 4;

/** Scores against k, cost or time. */
export function ScorePlot(plot: Plot) {
  const { x, y, series, lines } = plot;
  const router = useRouter();
  const points = series.flatMap((each) => each.points);
  const across = acrossAxis(
    x.kind,
    points.map((point) => point.x),
  );
  const up = axisOver([
    ...points.flatMap(({ y, low = null, high = null }) => [y, low, high]),
    ...lines.map(({ score }) => score),
  ]);
  const curves = x.kind === "k";
  const rule = (key: string, segment: [number, number, number, number], look: object) => (
    <ReferenceLine
      key={key}
      segment={[
        { x: segment[0], y: segment[1] },
        { x: segment[2], y: segment[3] },
      ]}
      {...look}
    />
  );

  return (
    <ScatterChart
      responsive
      aria-label={`${y.label} against ${x.label}`}
      className="size-full"
      margin={{ top: 16, right: 12 }}
    >
      <CartesianGrid syncWithTicks stroke={GRID} />
      <XAxis
        {...axisProps(across, "score")}
        {...labelBelow(across.log ? `${x.label} (log scale)` : x.label)}
        dataKey="x"
        scale={across.log ? "log" : "linear"}
        tickFormatter={FORMATS[x.kind]}
        padding={{ left: 28, right: 28 }}
      />
      <YAxis
        {...axisProps(up, y.unit)}
        dataKey="y"
        width={58}
        padding={{ top: 8, bottom: 10 }}
        label={{ value: y.label, angle: -90, position: "insideLeft", textAnchor: "middle", ...TICK }}
      />
      {lines.map((line) => (
        <ReferenceLine key={line.id} y={line.score} {...strokeOf(line, lines)} />
      ))}
      {series.flatMap(({ points, look, join }, s) => [
        ...points.map(
          ({ x, low = null, high = null }, p) =>
            low !== null &&
            high !== null &&
            rule(`${s} ${p}`, [x, low, x, high], {
              stroke: look.colour,
              strokeWidth: curves ? 2 : 3,
              strokeOpacity: curves ? 0.55 : 0.22,
              ...(curves && { transform: `translate(${(s - (series.length - 1) / 2) * DODGE} 0)` }),
            }),
        ),
        // The last level holds to the end of the axis.
        join === "steps" &&
          points.length > 0 &&
          rule(`${s}`, [points.at(-1)!.x, points.at(-1)!.y, across.max, points.at(-1)!.y], {
            stroke: look.colour,
            strokeWidth: 1.5,
          }),
      ])}
      <Tooltip
        cursor={false}
        isAnimationActive={false}
        content={({ payload }) => {
          const point = payload[0]?.payload as PlotPoint | undefined;
          return (
            point && (
              <Tip figure={formatScore(point.y, y.unit)}>
                {point.name}
                <br />
                {x.label}: {FORMATS[x.kind](point.x)}
              </Tip>
            )
          );
        }}
      />
      {series.toReversed().map(({ points, look, join }, index) => (
        <Scatter
          key={index}
          data={points}
          shape={({ cx, cy }) => <Mark look={look} x={cx} y={cy} />}
          line={
            join !== undefined && {
              stroke: look.colour,
              strokeWidth: 1.5,
              strokeDasharray: join === "gapped" ? "1 4" : "none",
            }
          }
          lineJointType={join === "steps" ? "stepAfter" : "linear"}
          isAnimationActive={false}
          className="cursor-pointer"
          onClick={({ payload }) => {
            const { href } = payload as PlotPoint;
            if (href) router.push(href);
          }}
        />
      ))}
      <PlotNames {...plot} />
    </ScatterChart>
  );
}
