import type { ReactNode } from "react";
import { formatTick, type Axis } from "@/lib/boards/axis";
import type { Unit } from "@/lib/contracts/published";
import { EDGE, MUTED } from "./symbols";

export const TICK = { fill: MUTED, fontSize: 12 };

/** What Recharts needs to draw one of our axes. */
export const axisProps = (axis: Axis, unit: Unit) => ({
  type: "number" as const,
  domain: [axis.min, axis.max],
  ticks: axis.ticks,
  tickFormatter: (tick: number) => formatTick(axis, tick, unit),
  tick: TICK,
  stroke: EDGE,
});

export const labelBelow = (value: string) => ({
  height: 44,
  label: { value, position: "insideBottom" as const, ...TICK },
});

export function Tip({ figure, children }: { figure: string; children: ReactNode }) {
  return (
    <p className="card max-w-56 px-3 py-2 text-xs shadow-lg">
      <strong className="block text-sm">{figure}</strong>
      {children}
    </p>
  );
}
