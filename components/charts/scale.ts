import { axisOver, type Axis } from "@/lib/boards/axis";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { Unit } from "@/lib/contracts/published";

export type Estimate = Pick<BoardEntry, "score" | "low" | "high" | "mean">;
export type Line = Pick<Board["baselines"][number], "id" | "kind" | "label" | "score" | "human">;

/** What all the rows of one drawing share. */
export interface Scale {
  axis: Axis;
  lines: Line[];
  unit: Unit;
}

export function scaleFor(rows: Estimate[], lines: Line[], unit: Unit = "score"): Scale {
  const drawn = rows.filter(({ score }) => score !== null);
  const values = drawn.flatMap(({ score, low, high, mean }) => [score, low, high, mean]);
  return {
    axis: axisOver([...values, ...lines.map(({ score }) => score)]),
    lines: lines.map(({ id, kind, label, score, human }) => ({ id, kind, label, score, human })),
    unit,
  };
}

export const LINE_STYLES = {
  baseline: { stroke: "var(--color-edge)", strokeWidth: 1.25, strokeDasharray: "3 3" },
  reference: { stroke: "var(--color-ink)", strokeWidth: 1.25 },
};

export const lineStyle = ({ kind }: Pick<Line, "kind">) =>
  LINE_STYLES[kind === "baseline" ? kind : "reference"];
