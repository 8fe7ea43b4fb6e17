import type { ProposalRow } from "@/lib/contracts/api/drafts";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Empty } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Time } from "../ui/time";
import { proposalPath } from "./paths";

const NAMES = {
  proposed: "Waiting",
  declined: "Declined",
  accepted: "Accepted",
  published: "Published",
  discarded: "Discarded",
};

function pathOf({ id, state, lab, benchmark, task }: ProposalRow) {
  if (state === "accepted" || state === "discarded") return null;
  return state === "published" ? `/benchmarks/${benchmark.slug}/tasks/${task}` : proposalPath(lab.slug, id);
}

export function ProposalList({ proposals }: { proposals: ProposalRow[] }) {
  if (proposals.length === 0) return <Empty>The lab has proposed no task.</Empty>;
  return (
    <Rows>
      {proposals.map((proposal) => {
        const { id, task, benchmark, state, reason, createdAt } = proposal;
        const href = pathOf(proposal);
        return (
          <Row
            key={id}
            title={
              href ? (
                <Link href={href} className="link">
                  {task}
                </Link>
              ) : (
                task
              )
            }
            detail={
              <>
                For {benchmark.name} · <Time at={createdAt} />
                {state === "declined" && <p className="mt-1 whitespace-pre-line text-ink">{reason}</p>}
              </>
            }
          >
            <Badge alarm={state === "declined"}>{NAMES[state]}</Badge>
          </Row>
        );
      })}
    </Rows>
  );
}
