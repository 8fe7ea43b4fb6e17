import { formatGap, NONE } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import { Term } from "../ui/term";
import { TERMS } from "./glossary";
import { namePairedInterval, type Shown } from "./view";

const VERDICTS = {
  ahead: { sign: "▲", name: "Ahead", look: "font-medium text-accent" },
  behind: { sign: "▼", name: "Behind", look: "" },
  "cannot be told apart": { sign: "≈", name: "Cannot be told apart", look: "text-muted" },
};
const UNTESTED = { sign: "", name: "Too few tasks", look: "text-muted" };

interface Props {
  board: Shown;
  test: BoardEntry["versusBaseline"];
  /** The comparison behind it. */
  href: string | null;
}

export function Verdict({ board, test, href }: Props) {
  if (!test) return NONE;
  const { sign, name, look } = test.verdict ? VERDICTS[test.verdict] : UNTESTED;
  const bounds =
    test.low === null
      ? ""
      : ` (${formatGap(test.low, board.unit)} to ${formatGap(test.high, board.unit)}: ${namePairedInterval(board)})`;
  const means = `The difference is ${formatGap(test.difference, board.unit)} on ${counted(test.tasks, "task")}${bounds}. ${test.rough ? "With so few tasks it is rough. " : ""}${TERMS.verdict}`;
  return (
    <span className={`inline-flex items-baseline leading-snug ${look}`}>
      <span aria-hidden className="mr-1 text-xs">
        {sign}
      </span>
      <Term
        means={
          <>
            {means}{" "}
            {href && (
              <a href={href} className="link">
                See it task by task
              </a>
            )}
          </>
        }
      >
        {name}
      </Term>
    </span>
  );
}
