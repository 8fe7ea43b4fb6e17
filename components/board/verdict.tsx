import { formatGap, NONE } from "@/lib/boards/format";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import { counted } from "../ui/format";
import { Term } from "../ui/term";
import { TERMS } from "./glossary";
import { nameInterval, type Shown } from "./view";

const VERDICTS = {
  ahead: { sign: "▲", name: "Ahead", look: "font-medium text-accent" },
  behind: { sign: "▼", name: "Behind", look: "" },
  "cannot be told apart": { sign: "≈", name: "Cannot be told apart", look: "text-muted" },
};
const UNTESTED = { sign: "", name: "Too few tasks", look: "text-muted" };

export function Verdict({ board, test }: { board: Shown; test: BoardEntry["versusBaseline"] }) {
  if (!test) return NONE;
  const { sign, name, look } = test.verdict ? VERDICTS[test.verdict] : UNTESTED;
  // Comparisons resample tasks even where the board's own intervals resample runs.
  const method = board.interval.method === "runs" ? "expanded" : board.interval.method;
  const interval = nameInterval({ interval: { ...board.interval, method, unit: "tasks" } });
  const bounds =
    test.low === null
      ? ""
      : ` (${formatGap(test.low, board.unit)} to ${formatGap(test.high, board.unit)}: ${interval})`;
  const means = `The difference is ${formatGap(test.difference, board.unit)} on ${counted(test.tasks, "task")}${bounds}. ${test.rough ? "With so few tasks it is rough. " : ""}${TERMS.verdict}`;
  return (
    <span className={`inline-flex items-baseline leading-snug ${look}`}>
      <span aria-hidden className="mr-1 text-xs">
        {sign}
      </span>
      <Term means={means}>{name}</Term>
    </span>
  );
}
