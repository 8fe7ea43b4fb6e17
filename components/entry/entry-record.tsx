import { formatBudget } from "@/lib/boards/format";
import { describeSubstitutes, judgeNames } from "@/lib/boards/grading";
import type { EntryView } from "@/lib/contracts/api/boards";
import { TERMS } from "../board/glossary";
import { describeLateCutoff } from "../board/ledger-marks";
import { PROVENANCE_WORDS } from "../board/provenances";
import { SourceWithNote } from "../board/source-link";
import { trackInWords } from "../board/track-limits";
import { Fact, Facts } from "../ui/facts";
import { Link } from "../ui/link";
import { Term } from "../ui/term";
import { Time } from "../ui/time";

function describeCutoff({ trainingCutoff, row: { cutoff } }: EntryView): string {
  if (trainingCutoff === null) return "Unknown";
  if (cutoff === null) return `${trainingCutoff}, as declared. No task dates its source paper.`;
  return cutoff.laterThan.length > 0
    ? describeLateCutoff(trainingCutoff, cutoff.laterThan)
    : `${trainingCutoff}, as declared. No task’s source paper is known to be older.`;
}

export function EntryRecord({ entry }: { entry: EntryView }) {
  const { row, track, agentHash, submissions } = entry;
  const ranHere = row.provenance === "runner";
  return (
    <Facts>
      <Fact name="Provenance">{PROVENANCE_WORDS[row.provenance].means}</Fact>
      {row.source && (
        <Fact name="Source">
          <SourceWithNote source={row.source} />
        </Fact>
      )}
      {agentHash && (
        <Fact name={<Term means={TERMS.agentHash}>Agent hash</Term>}>
          <code>{agentHash}</code>
        </Fact>
      )}
      {row.people ? (
        <Fact name="People">{row.people.n ?? "Number not stated"}</Fact>
      ) : (
        <Fact name="Model">{row.model ?? "None declared"}</Fact>
      )}
      {!row.people && (row.model ?? entry.trainingCutoff) !== null && (
        <Fact name="Training cut-off">{describeCutoff(entry)}</Fact>
      )}
      {row.judges && (
        <Fact name="Judged by">
          {judgeNames(row.judges)}. {TERMS.judged}
        </Fact>
      )}
      {row.unaudited && <Fact name="Unaudited">{TERMS.unaudited}</Fact>}
      {row.substitutes.length > 0 && (
        <Fact name="Images">Its runner used {describeSubstitutes(row.substitutes)}.</Fact>
      )}
      {track && (
        <Fact name={<Term means={TERMS.track}>Track</Term>}>
          {ranHere ? trackInWords(track) : track.name}
        </Fact>
      )}
      {!ranHere && <Fact name="Budget">{formatBudget(row.budget) ?? "Unknown"}</Fact>}
      {!ranHere && <Fact name="Date">{row.date ?? "Unknown"}</Fact>}
      {ranHere && (
        <Fact name="Submissions">
          {submissions.map(({ id, createdAt, finishedAt }) => (
            <p key={id}>
              <Link href={`/submissions/${id}`} className="link">
                <Time at={createdAt} />
              </Link>
              {finishedAt === null && " (under way)"}
            </p>
          ))}
          {submissions.length === 0 && "Only smoke runs so far. They are listed on the lab’s page."}
        </Fact>
      )}
    </Facts>
  );
}
