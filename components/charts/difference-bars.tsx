"use client";

import { Bar, BarChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import { axisOver } from "@/lib/boards/axis";
import { formatGap } from "@/lib/boards/format";
import type { Unit } from "@/lib/contracts/published";
import { axisProps, TICK, Tip } from "./chart-parts";
import { ACCENT, EDGE, GRID, INK } from "./symbols";
import { TaskTick, useTaskWidth } from "./task-tick";

export interface Differences {
  label: string;
  unit: Unit;
  tasks: { task: string; difference: number }[];
}

export function DifferenceBars({ label, unit, tasks }: Differences) {
  const reach = Math.max(...tasks.map(({ difference }) => Math.abs(difference)));
  const width = useTaskWidth(tasks.map(({ task }) => task));
  return (
    <BarChart
      responsive
      layout="vertical"
      aria-label={label}
      data={tasks.map((task) => ({ ...task, fill: task.difference > 0 ? ACCENT : EDGE }))}
      className="size-full"
      margin={{ right: 20 }}
    >
      <CartesianGrid horizontal={false} syncWithTicks stroke={GRID} />
      <XAxis
        {...axisProps(axisOver([-reach, reach]), unit)}
        orientation="top"
        height={44}
        label={{ value: label, position: "insideTop", ...TICK }}
      />
      <YAxis
        type="category"
        dataKey="task"
        interval={0}
        width={width}
        tick={({ x, y, payload }) => <TaskTick x={x} y={y} width={width} name={String(payload.value)} />}
        tickLine={false}
        axisLine={false}
      />
      <Tooltip
        cursor={false}
        isAnimationActive={false}
        content={({ payload }) => {
          const bar = payload[0]?.payload as Differences["tasks"][number] | undefined;
          return bar && <Tip figure={formatGap(bar.difference, unit)}>{bar.task}</Tip>;
        }}
      />
      <Bar dataKey="difference" barSize={12} isAnimationActive={false} />
      <ReferenceLine x={0} stroke={INK} />
    </BarChart>
  );
}
