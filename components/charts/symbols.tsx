import type { ReactNode } from "react";
import { lineStyle, type DrawnLine } from "./scale";

/** Charts paint with these attributes and never with classes, so that a saved copy needs no style sheet. */
export const INK = "var(--color-ink)";
export const MUTED = "var(--color-muted)";
export const ACCENT = "var(--color-accent)";
export const HUMAN = "var(--color-human)";
export const CARD = "var(--color-card)";
export const GRID = "var(--color-line)";
export const EDGE = "var(--color-edge)";

/** Keeps text legible where a line passes behind it. */
export const HALO = { stroke: CARD, strokeWidth: 3, strokeLinejoin: "round", paintOrder: "stroke" } as const;

const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z",
  "M-4-4h8v8h-8z",
  "M0-5.5l5 9h-10z",
  "M0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z",
  "M0 5.5l5-9h-10z",
];

/** More series than this could be told apart only by colour. */
export const MAX_SERIES = SHAPES.length * 2;

export interface SeriesLook {
  shape: number;
  hollow: boolean;
  colour: string;
}

const SERIES = [ACCENT, "var(--color-plum)", "var(--color-moss)", "var(--color-rose)", MUTED];

/** Shape and fill tell series apart, and colour only helps. */
export const lookOf = (index: number): SeriesLook => ({
  shape: index % SHAPES.length,
  hollow: index % 2 === 1,
  colour: SERIES[index % SERIES.length]!,
});

export const LEADING: SeriesLook = lookOf(0);
export const TRAILING: SeriesLook = { shape: 0, hollow: true, colour: MUTED };
export const humanLook = (index = 0): SeriesLook => ({ ...lookOf(index + 3), hollow: false, colour: HUMAN });

export function Mark({
  look,
  x = 0,
  y = 0,
}: {
  look: SeriesLook;
  x?: number | undefined;
  y?: number | undefined;
}) {
  return (
    <path
      d={SHAPES[look.shape]}
      transform={`translate(${x} ${y})`}
      fill={look.hollow ? CARD : look.colour}
      stroke={look.colour}
      strokeWidth={1.5}
      strokeLinejoin="round"
    />
  );
}

/** One item of a legend. `mark` is SVG, drawn around the origin. */
export interface LegendKey {
  mark: ReactNode;
  label: string;
}

export const markKey = (look: SeriesLook, label: string): LegendKey => ({
  mark: <Mark look={look} />,
  label,
});

const DASHES = ["none", "7 3", "1.5 2.5", "7 2 1.5 2"];

/** A line's stroke among the lines of its chart: where there are several targets, dashes tell them apart. */
export function strokeOf(line: DrawnLine, among: readonly DrawnLine[]) {
  const targets = [...new Set(among.filter(({ kind }) => kind !== "baseline").map(({ id }) => id))];
  const place = targets.indexOf(line.id);
  return { ...lineStyle(line), ...(place > 0 && { strokeDasharray: DASHES[place % DASHES.length] }) };
}

export function lineKeys(lines: readonly DrawnLine[], upright = false): LegendKey[] {
  const ends = upright ? { y1: -8, y2: 8 } : { x1: -9, x2: 9 };
  return [...new Map(lines.map((line) => [line.id, line])).values()].map((line) => ({
    mark: <line {...ends} {...strokeOf(line, lines)} />,
    label: line.label,
  }));
}

export const intervalKey = (label: string, upright: boolean): LegendKey => ({
  mark: upright ? (
    <path d="M0-7v14" strokeWidth="3" stroke={ACCENT} strokeOpacity="0.3" />
  ) : (
    <path d="M-7-4v8M7-4v8M-7 0h14" strokeWidth="1.5" stroke={ACCENT} />
  ),
  label,
});
