import { range, ticks } from "d3-array";
import { axisOver, type Axis } from "@/lib/boards/axis";
import { formatHours, formatUsd } from "@/lib/boards/format";
import type { Unit } from "@/lib/contracts/published";
import type { DrawnLine } from "./scale";
import type { SeriesLook } from "./symbols";

export interface PlotPoint {
  x: number;
  y: number;
  name: string;
  href?: string;
  low?: number | null;
  high?: number | null;
  /** Whether its name is printed beside it, where there is room. */
  named?: boolean;
}

export interface PlotSeries {
  look: SeriesLook;
  points: PlotPoint[];
  /** `gapped` is dotted, as what lies between its points is unknown. `steps` holds each level until the next. */
  join?: "straight" | "gapped" | "steps";
}

export interface Plot {
  x: { label: string; kind: "k" | "usd" | "hours" | "date" | "amount" };
  y: { label: string; unit: Unit };
  series: PlotSeries[];
  lines: DrawnLine[];
}

const DAY = 86_400_000;

export const FORMATS: Record<Plot["x"]["kind"], (value: number) => string> = {
  k: String,
  amount: (amount) => amount.toLocaleString("en-US", { maximumSignificantDigits: 3 }),
  // Two ticks under a cent must not read alike.
  usd: (usd) =>
    usd < 0.1 && usd > 0
      ? `$${usd.toLocaleString("en-US", { maximumSignificantDigits: 3 })}`
      : formatUsd(usd),
  hours: (hours) => (hours === 0 ? "0" : formatHours(hours)),
  date: (time) => new Date(time).toISOString().slice(0, 10),
};

function dateAxis(first: number, last: number): Axis {
  if (first === last) return { min: first - DAY, max: last + DAY, ticks: [first] };
  const bounds = { min: first, max: last };
  const monthOf = (time: number) => new Date(time).getUTCFullYear() * 12 + new Date(time).getUTCMonth();
  const months = monthOf(last) - monthOf(first);
  if (months < 3) {
    return { ...bounds, ticks: range(first, last + 1, Math.ceil((last - first) / DAY / 5) * DAY) };
  }
  const starts = range(monthOf(first - 1) + 1, monthOf(last) + 1, Math.ceil(months / 6));
  return { ...bounds, ticks: starts.map((month) => Date.UTC(Math.floor(month / 12), month % 12)) };
}

/** Amounts that span more than this many times are drawn on a logarithmic scale. */
const LOG_FROM = 30;

export function acrossAxis(kind: Plot["x"]["kind"], values: number[]): Axis & { log: boolean } {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (kind === "date") return { ...dateAxis(least, most), log: false };
  const log = kind !== "amount" && least > 0 && most / least >= LOG_FROM;
  if (kind === "k") return { min: least, max: most, ticks: [...new Set(values)].sort((a, b) => a - b), log };
  if (!log) return { ...axisOver([0, most || 1]), log };
  const [from, to] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const powers = ticks(from, to, Math.min(to - from, 6)).map((power) => 10 ** power);
  return { min: 10 ** from, max: 10 ** to, ticks: powers, log };
}
