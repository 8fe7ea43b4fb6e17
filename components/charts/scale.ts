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
  const values: (number | null)[] = lines.map(({ score }) => score);
  for (const { score, low, high, mean } of rows) if (score !== null) values.push(score, low, high, mean);
  return {
    axis: axisOver(values),
    lines: lines.map(({ id, kind, label, score, human }) => ({ id, kind, label, score, human })),
    unit,
  };
}

const LINE_STYLES = {
  baseline: { stroke: "var(--color-edge)", strokeWidth: 1.25, strokeDasharray: "3 3" },
  reference: { stroke: "var(--color-ink)", strokeWidth: 1.25 },
  human: { stroke: "var(--color-human)", strokeWidth: 1.75 },
};

export const lineStyle = ({ kind, human }: Pick<Line, "kind" | "human">) =>
  LINE_STYLES[kind === "baseline" ? kind : human ? "human" : "reference"];
