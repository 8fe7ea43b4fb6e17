import { axisOver, type Axis } from "@/lib/boards/axis";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { Unit } from "@/lib/contracts/published";

export type DrawnScore = Pick<BoardEntry, "score" | "low" | "high" | "mean">;
export type DrawnLine = Pick<Board["baselines"][number], "id" | "kind" | "label" | "score" | "human">;

/** What all the rows of one drawing share. */
export interface Scale {
  axis: Axis;
  lines: DrawnLine[];
  unit: Unit;
}

/** A line without its evidence, which the browser does not need to draw it. */
export const bare = ({ id, kind, label, score, human }: DrawnLine) => ({ id, kind, label, score, human });

export function scaleFor(rows: DrawnScore[], lines: DrawnLine[], unit: Unit = "score"): Scale {
  const values: (number | null)[] = lines.map(({ score }) => score);
  for (const { score, low, high, mean } of rows) if (score !== null) values.push(score, low, high, mean);
  return {
    axis: axisOver(values),
    lines: lines.map(bare),
    unit,
  };
}

const LINE_STYLES = {
  baseline: { stroke: "var(--color-edge)", strokeWidth: 1.25, strokeDasharray: "3 3" },
  reference: { stroke: "var(--color-ink)", strokeWidth: 1.25 },
  human: { stroke: "var(--color-human)", strokeWidth: 1.75 },
};

export const lineStyle = ({ kind, human }: Pick<DrawnLine, "kind" | "human">) =>
  LINE_STYLES[kind === "baseline" ? kind : human ? "human" : "reference"];
