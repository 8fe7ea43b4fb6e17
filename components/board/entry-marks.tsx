import type { RowGrading } from "@/lib/boards/grading";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import { Badge } from "../ui/badge";
import { Term } from "../ui/term";
import { TERMS } from "./glossary";
import { GradingMarks } from "./grading-marks";
import { PROVENANCES } from "./provenances";
import { Cited } from "./source-link";

type Marked = Pick<BoardEntry, "provenance" | "sandboxed" | "source" | "people"> & RowGrading;

export function EntryMarks({ provenance, sandboxed, source, people, ...row }: Marked) {
  const { name, means } = PROVENANCES[provenance];
  const explained = (
    <>
      {means}
      {source && (
        <span className="mt-2 block">
          Source: <Cited source={source} />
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
      <GradingMarks {...row} />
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

export function PrivateMark() {
  return (
    <Badge means="Only its lab and the maintainers can see it. It is on no board until the lab publishes it.">
      private
    </Badge>
  );
}
