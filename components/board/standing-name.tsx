import { modelBeside } from "@/lib/boards/format";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Term } from "../ui/term";
import { EntryMarks } from "./entry-marks";
import { TERMS } from "./glossary";
import { OtherEntries } from "./ledger-marks";
import { PendingRuns } from "./pending-runs";
import type { TableRow } from "./standing";

/** Who a row is, where its figures come from, and what to know before trusting them. */
export function StandingName({ row, href }: { row: TableRow; href: string }) {
  const model = modelBeside(row.entry, row.model);
  const details = [row.lab?.name, model, row.track].filter(Boolean).join(" · ");
  const notes = row.notes.map((note, index) => (
    <span key={index} className="block not-first:mt-2">
      {note}
    </span>
  ));
  return (
    <th scope="row" className="entry">
      <Link href={href} className="name quiet-link">
        {row.entry}
      </Link>
      <span className="under">
        {details && `${details}\u00a0· `}
        <EntryMarks {...row} />
        <OtherEntries ledger={row.ledger} />
        {notes.length > 0 && (
          <>
            {"· "}
            <Term means={notes}>{notes.length > 1 ? "notes" : "note"}</Term>
          </>
        )}{" "}
        {row.rank !== null && !row.hasResult && (
          <Badge alarm means="No run left anything valid to grade, so this is the score of a missing result.">
            no valid result
          </Badge>
        )}
      </span>
      {row.claims.map((claim, index) => (
        <span key={index} className="under flex items-baseline font-medium text-ink">
          <span aria-hidden className="mr-1 text-alarm">
            ≠
          </span>
          <Term means={TERMS.claim}>{claim}</Term>
        </span>
      ))}
      {row.rank !== null && row.pending && <PendingRuns {...row.pending} />}
    </th>
  );
}
