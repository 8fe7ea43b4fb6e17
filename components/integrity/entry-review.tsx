import { counted, formatCount } from "@/lib/contracts/amounts";
import type { EntryReviewView } from "@/lib/contracts/api/integrity";
import type { RowReview } from "@/lib/contracts/review";
import { Fact, Facts } from "../ui/facts";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Time } from "../ui/time";
import { EntryDecisions, SharingButton } from "./entry-actions";
import { EntryFailures } from "./failure-rates";

interface Props {
  id: string;
  row: { review?: RowReview | null };
  review: EntryReviewView;
}

export function EntryReview({ id, row, review }: Props) {
  const { disqualified, lastAudit, sharesTrajectories: shared, canShare, maintainer } = review;
  if (shared === null) return null;
  return (
    <>
      <Section title="Review" id="review">
        <Facts>
          <Fact name="Audit">
            <Audit sums={row.review} last={lastAudit} />
          </Fact>
          {disqualified.length > 0 && (
            <Fact name="Disqualified">
              <Disqualified runs={disqualified} />
            </Fact>
          )}
          <Fact name="Trajectories">
            <div className="space-y-2">
              <p>
                {shared
                  ? "Its lab shares them, except on held-out tasks."
                  : "Only its lab and the maintainers can read them."}
              </p>
              {(canShare || (shared && maintainer)) && <SharingButton id={id} shared={shared} />}
            </div>
          </Fact>
        </Facts>
        {maintainer && <EntryDecisions id={id} audited={row.review?.audited ?? false} {...maintainer} />}
      </Section>
      <EntryFailures review={row.review} />
    </>
  );
}

function Audit({ sums, last }: { sums: RowReview | null | undefined; last: EntryReviewView["lastAudit"] }) {
  if (!last) return "No maintainer has audited it.";
  if (!sums?.auditedRuns) return "It was audited, and that was withdrawn or has lapsed.";
  return (
    <>
      <p>
        {formatCount(sums.auditedRuns)} of its {counted(sums.withResult, "result")} audited, last on{" "}
        <Time at={last.at} />.
      </p>
      <p className="whitespace-pre-wrap text-muted wrap-anywhere">{inertText(last.note)}</p>
    </>
  );
}

/** Runs that were disqualified together share one reason, which is given once. */
function Disqualified({ runs }: { runs: EntryReviewView["disqualified"] }) {
  return (
    <ul className="space-y-2">
      {[...new Set(runs.map(({ reason }) => reason))].map((reason) => (
        <li key={reason} className="wrap-anywhere">
          <p className="whitespace-pre-wrap">{inertText(reason)}</p>
          <p className="flex flex-wrap gap-x-4 gap-y-1">
            {runs
              .filter((run) => run.reason === reason)
              .map(({ run, task, number, replied }) => (
                <Link key={run} href={`/runs/${run}/review`} className="link">
                  {task}, run {number}
                  {replied && ", with the lab’s reply"}
                </Link>
              ))}
          </p>
        </li>
      ))}
    </ul>
  );
}
