import { counted, formatCount } from "@/lib/contracts/amounts";
import type { CorrectionStatus, Preview } from "@/lib/contracts/api/corrections";
import type { Unit } from "@/lib/contracts/published";
import { AutoRefresh } from "../ui/auto-refresh";
import { Link } from "../ui/link";
import { Empty, Notice } from "../ui/notice";
import { StartRegrade } from "./actions";
import { Moves } from "./moves";

interface Props {
  id: string;
  status: CorrectionStatus;
  preview: Preview;
  unit: Unit;
}

/** Once the ranks are shown the page stops refreshing, so that what is applied is what was read. */
export function Ranks({ id, status, preview: { moves, stat, regrade }, unit }: Props) {
  if (moves)
    return moves.length > 0 ? (
      <Moves {...{ moves, stat, unit }} />
    ) : (
      <Empty>The board has no entries to move.</Empty>
    );
  if (status === "estimated") {
    return (
      <>
        <p className="max-w-3xl text-sm">
          The ranks are known once the new grader has graded {counted(regrade.total, "saved workspace")}. That
          can take GPUs or pay judges, even if you then discard the correction. Runs that arrive meanwhile are
          regraded too.
        </p>
        <StartRegrade id={id} />
      </>
    );
  }
  return (
    <>
      <AutoRefresh />
      <p role="status" className="text-sm">
        Regraded {formatCount(regrade.done)} of {counted(regrade.total, "run")}.
        {regrade.done + regrade.held.length < regrade.total && (
          <>
            {" "}
            The rest are in{" "}
            <Link href="/maintainers/queue" className="link">
              the queue
            </Link>
            , and go on if you leave this page.
          </>
        )}
      </p>
      {regrade.held.length > 0 && (
        <Notice alarm title="Some regrades are held">
          <p>
            Release each to try it again. If the new grader is at fault, discard this correction and fix it.
          </p>
          <ul className="list-disc space-y-1 pl-5 wrap-anywhere">
            {regrade.held.map(({ trial, task, detail }) => (
              <li key={trial}>
                <Link href={`/runs/${trial}`} className="link">
                  A regrade of {task}
                </Link>
                {detail && `: ${detail}`}
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
