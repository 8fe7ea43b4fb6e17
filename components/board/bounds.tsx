import { formatScore } from "@/lib/boards/format";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import { formatShare } from "../ui/format";
import { Term } from "../ui/term";
import { nameInterval, type Shown } from "./view";

export type RowInterval = Pick<BoardEntry, "low" | "high" | "intervalMethod" | "intervalNote">;

/** Wilson's interval for a paper's rounded rate assumes what the paper does not say: one try at each task. */
export const isApproximate = (row: Pick<BoardEntry, "intervalMethod" | "aggregates">) =>
  row.intervalMethod === "wilson" && row.aggregates !== null;

interface Props {
  board: Shown;
  row: RowInterval;
  approximate?: boolean;
}

export function Bounds({ board, row: { low, high, intervalMethod, intervalNote }, approximate }: Props) {
  if (low === null || !intervalMethod) return intervalNote && <Term means={intervalNote}>no interval</Term>;
  // Wilson's may be for a share of something other than tasks, so its own note names it.
  const name =
    intervalMethod === "wilson"
      ? `${formatShare(board.interval.level)} interval`
      : nameInterval(board, intervalMethod);
  const from = formatScore(low, board.unit).replace("%", "");
  return (
    <Term means={`${name}. ${intervalNote ?? ""}`}>
      {`${approximate ? "≈ " : ""}${from}${low < 0 ? " to " : "–"}${formatScore(high, board.unit)}`}
    </Term>
  );
}
