import type { RowGrading } from "@/lib/boards/grading";
import type { BoardEntry, EntryView } from "@/lib/contracts/api/boards";
import { formatUtc } from "@/lib/contracts/format-time";
import { ReviewMarks } from "../integrity/review-marks";
import { Badge } from "../ui/badge";
import { Term } from "../ui/term";
import { TERMS } from "./glossary";
import { GradingMarks } from "./grading-marks";
import { CutoffMark } from "./ledger-marks";
import { PROVENANCE_WORDS } from "./provenances";
import { SourceWithNote } from "./source-link";

type Marked = Pick<BoardEntry, "provenance" | "sandboxed" | "source" | "people" | "cutoff"> & RowGrading;

export function EntryMarks({ provenance, sandboxed, source, people, cutoff, ...row }: Marked) {
  const { name, means } = PROVENANCE_WORDS[provenance];
  const explained = (
    <>
      {means}
      {source && (
        <span className="mt-2 block">
          Source: <SourceWithNote source={source} />
        </span>
      )}
    </>
  );
  return (
    <>
      <span className="text-xs text-muted">
        <Term means={explained}>{name}</Term>
      </span>{" "}
      {people && <Badge means={TERMS.people}>{(people.n ?? 0) > 1 ? `${people.n} people` : "people"}</Badge>}
      {provenance === "runner" && !sandboxed && <UnsandboxedMark />}
      <ReviewMarks review={row.review} />
      <GradingMarks {...row} />
      <CutoffMark cutoff={cutoff} provenance={provenance} />{" "}
    </>
  );
}

export function UnsandboxedMark() {
  return (
    <Badge
      alarm
      means="The runner had no sandbox, so nothing kept this agent from the answers. These runs are never pooled with sandboxed ones."
    >
      unsandboxed
    </Badge>
  );
}

const SEEN_BY = "Only its lab, the maintainers and those with a link for reviewers can see it.";

/** What keeps an entry off its board. */
export function OffBoardMarks(entry: Pick<EntryView, "visibility" | "embargoUntil" | "withdrawn">) {
  return (
    <>
      {entry.embargoUntil ? (
        <Badge means={`${SEEN_BY} It becomes public at ${formatUtc(entry.embargoUntil)}.`}>embargoed</Badge>
      ) : (
        entry.visibility === "private" && (
          <Badge means={`${SEEN_BY} It is on no board until the lab publishes it.`}>private</Badge>
        )
      )}
      {entry.withdrawn && (
        <Badge means="It was taken off the board. Its runs stay on record.">withdrawn</Badge>
      )}
    </>
  );
}
