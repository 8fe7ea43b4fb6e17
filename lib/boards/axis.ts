import { extent, nice, ticks } from "d3-array";
import type { Unit } from "@/lib/contracts/published";

export interface Axis {
  min: number;
  max: number;
  ticks: number[];
}

const TICKS = 5;

/** An axis with round ends that holds every value. */
export function axisOver(values: (number | null)[]): Axis {
  const [least = 0, most = 1] = extent(values.filter((value) => value !== null));
  const margin = most - least > 1e-6 ? 0 : Math.max(Math.abs(most) / 10, 0.1);
  const [min, max] = nice(least - margin, most + margin, TICKS);
  return { min, max, ticks: ticks(min, max, TICKS) };
}

/** With as many decimals as the step between ticks needs, so that they read as one series. */
export function formatTick(
  { ticks: [first = 0, second = 1] }: Axis,
  tick: number,
  unit: Unit = "score",
): string {
  const [factor, sign] = unit === "percent" ? [100, "%"] : [1, ""];
  const decimals = Math.max(0, Math.ceil(-Math.log10((second - first) * factor) - 1e-9));
  return (tick * factor).toFixed(decimals).replace("-", "−") + sign;
}

export const shareOf = ({ min, max }: Axis, value: number) => (value - min) / (max - min);

/** In percent, so that a drawing stretches to any width and its marks keep their shape. */
export const positionOf = (axis: Axis, value: number) => `${(shareOf(axis, value) * 100).toFixed(2)}%`;
