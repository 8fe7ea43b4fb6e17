"use client";

import { extent } from "d3-array";
import { useRouter } from "next/navigation";
import {
  CartesianGrid,
  ReferenceArea,
  ReferenceLine,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { axisOver } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import type { Unit } from "@/lib/contracts/published";
import { axisProps, TICK, Tip } from "./chart-parts";
import type { DrawnLine } from "./scale";
import { EDGE, GRID, lookOf, Mark, strokeOf } from "./symbols";
import { TaskTick, useTaskWidth } from "./task-tick";

export interface Runs {
  unit: Unit;
  tasks: { task: string; lines: DrawnLine[] }[];
  /** `tasks` follows the order of the chart's. */
  series: { name: string; tasks: { href: string; scores: number[] }[] }[];
}

interface Point {
  score: number;
  lane: number;
  about: string;
  href: string;
}

export function RunScatter({ unit, tasks, series }: Runs) {
  const router = useRouter();
  const width = useTaskWidth(tasks.map(({ task }) => task));
  // Each task has a band one unit high, and each entry a lane in it.
  const lanes = series.map(({ name, tasks: runs }, index) =>
    runs.map(({ href, scores }, band) => {
      const lane = band + (index + 1) / (series.length + 1);
      const about = `${name} on ${tasks[band]!.task}`;
      return [...new Set(scores)].map((score): Point => ({ score, lane, about, href }));
    }),
  );
  const among = tasks.flatMap(({ lines }) => lines);
  const axis = axisOver([...lanes.flat(2), ...among].map(({ score }) => score));

  return (
    <ScatterChart responsive aria-label="Run scores by task" className="size-full" margin={{ right: 12 }}>
      {tasks.map(
        (_, band) =>
          band % 2 === 0 && (
            <ReferenceArea
              key={band}
              y1={band}
              y2={band + 1}
              fill="var(--color-well)"
              fillOpacity={0.7}
              zIndex={-200}
            />
          ),
      )}
      <CartesianGrid horizontal={false} syncWithTicks stroke={GRID} />
      <XAxis
        {...axisProps(axis, unit)}
        orientation="top"
        height={44}
        label={{ value: "Run score", position: "insideTop", ...TICK }}
        dataKey="score"
        padding={{ left: 12, right: 12 }}
      />
      <YAxis
        type="number"
        dataKey="lane"
        reversed
        domain={[0, tasks.length]}
        ticks={tasks.map((_, band) => band + 0.5)}
        interval={0}
        width={width}
        tick={({ x, y, index }) => <TaskTick x={x} y={y} width={width} name={tasks[index]?.task ?? ""} />}
        tickLine={false}
        axisLine={false}
      />
      {tasks.flatMap(({ lines }, band) =>
        lines.map((line) => (
          <ReferenceLine
            key={`${band} ${line.id}`}
            segment={[
              { x: line.score, y: band + 0.08 },
              { x: line.score, y: band + 0.92 },
            ]}
            {...strokeOf(line, among)}
          />
        )),
      )}
      {lanes.flat().map((points) => {
        if (points.length < 2) return null;
        const [from, to] = extent(points, ({ score }) => score);
        const y = points[0]!.lane;
        return (
          <ReferenceLine
            key={y}
            segment={[
              { x: from, y },
              { x: to, y },
            ]}
            stroke={EDGE}
            strokeOpacity={0.45}
          />
        );
      })}
      <Tooltip
        cursor={false}
        isAnimationActive={false}
        content={({ payload }) => {
          const point = payload[0]?.payload as Point | undefined;
          return point && <Tip figure={formatScore(point.score, unit)}>{point.about}</Tip>;
        }}
      />
      {lanes.map((points, index) => (
        <Scatter
          key={index}
          data={points.flat()}
          shape={({ cx, cy }) => <Mark look={lookOf(index)} x={cx} y={cy} />}
          isAnimationActive={false}
          className="cursor-pointer"
          onClick={({ payload }) => router.push((payload as Point).href)}
        />
      ))}
    </ScatterChart>
  );
}
