import { axisOver } from "@/lib/boards/axis";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { markup } from "./markup";

type Line = Board["baselines"][number];
type Place = (value: number) => string | number;

export interface Colours {
  ink: string;
  muted: string;
  accent: string;
  paper: string;
}

/** One axis for all rows. */
export const axisOf = ({ entries, baselines }: Board) =>
  axisOver([
    ...entries.flatMap(({ score, low, high, mean }) => (score === null ? [] : [score, low, high, mean])),
    ...baselines.map(({ score }) => score),
  ]);

const DASHES = ["none", "7 3", "1 3", "7 3 1 3"];

/** The lines differ by their dashes, so that they can be told apart in black and white. */
export function strokeAttributes(line: Line, { baselines }: Board, { ink, muted }: Colours) {
  const others = baselines.filter(({ kind }) => kind !== "baseline");
  const [colour, dashes] =
    line.kind === "baseline" ? [muted, "3 3"] : [ink, DASHES[others.indexOf(line) % DASHES.length]];
  return markup`stroke="${colour}" stroke-width="1.2" stroke-dasharray="${dashes}"`;
}

/** A row's interval as a bar, its score as a dot and, where that is another figure, its mean as a ring. */
export function marksOf(
  { score, low, high, mean }: Pick<BoardEntry, "score" | "low" | "high" | "mean">,
  { stat }: Board,
  { x, y, colours: { accent, paper } }: { x: Place; y: number; colours: Colours },
) {
  if (score === null) return null;
  return [
    low !== null &&
      high !== null &&
      markup`<line x1="${x(low)}" x2="${x(high)}" y1="${y}" y2="${y}" stroke="${accent}" stroke-opacity="0.45" stroke-width="5"/>`,
    stat !== "mean" &&
      mean !== null &&
      markup`<circle cx="${x(mean)}" cy="${y}" r="3.2" fill="${paper}" stroke="${accent}" stroke-width="1.3"/>`,
    markup`<circle cx="${x(score)}" cy="${y}" r="4" fill="${accent}"/>`,
  ];
}
