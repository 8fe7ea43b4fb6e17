import { listed } from "@/lib/boards/grading";
import { counted } from "@/lib/contracts/amounts";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { Tally } from "@/lib/contracts/ledger";
import { Badge } from "../ui/badge";
import { Term } from "../ui/term";
import { TERMS } from "./glossary";

export const describeLateCutoff = (date: string | null, tasks: readonly string[]) =>
  `Its model’s training cut-off, ${date}, is later than the source ${tasks.length > 1 ? "papers of the tasks" : "paper of the task"} ${listed(tasks.map((task) => `“${task}”`))}, so the model may have read the answer. The score is not changed.`;

/** Most papers give no cut-off, so only a lab's silence is marked. */
export function CutoffMark({ cutoff, provenance }: Pick<BoardEntry, "cutoff" | "provenance">) {
  if (cutoff?.laterThan.length) {
    return (
      <Badge alarm means={describeLateCutoff(cutoff.date, cutoff.laterThan)}>
        trained after the paper
      </Badge>
    );
  }
  const silent = cutoff?.date === null && provenance !== "reported";
  return silent && <Badge means={TERMS.unknownCutoff}>cut-off unknown</Badge>;
}

export function OtherEntries({ ledger }: Pick<BoardEntry, "ledger">) {
  if (!ledger?.otherEntries) return null;
  return (
    <>
      {"· "}
      <Term means={TERMS.otherEntries}>
        {counted(ledger.otherEntries, "other entry", "other entries")}
      </Term>{" "}
    </>
  );
}

/** Under a row's count of runs, where that is not the whole story. */
export function RunTally({ runs, ledger: { registered, retries } }: { runs: number; ledger: Tally }) {
  return (
    <>
      {registered !== runs && (
        <span className="under">
          <Term means={TERMS.registered}>of {registered.toLocaleString("en-US")}</Term>
        </span>
      )}
      {retries > 0 && (
        <span className="under">
          <Term means={TERMS.retries}>{counted(retries, "retry", "retries")}</Term>
        </span>
      )}
    </>
  );
}
