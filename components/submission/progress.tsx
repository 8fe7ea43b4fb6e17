import { counted } from "@/lib/contracts/amounts";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { isFinal } from "@/lib/contracts/status";
import { STATUSES } from "../run/statuses";
import { Link } from "../ui/link";

const HEADINGS = { queued: "Queued", running: "Running", finished: "Finished", cancelled: "Cancelled" };

/** In the order in which the bar is filled. */
const FILLS = { done: "bg-accent", alarm: "bg-alarm", live: "bg-accent/35" };

/** The same tally is beside it in words. */
function TallyBar({ runs }: Pick<SubmissionView, "runs">) {
  return (
    <div aria-hidden className="flex h-1.5 overflow-hidden rounded-full bg-line">
      {Object.entries(FILLS).map(([tone, fill]) => {
        const count = runs.filter(({ status }) => STATUSES[status].tone === tone).length;
        const width = `${(100 * count) / Math.max(runs.length, 1)}%`;
        return <span key={tone} className={`transition-[width] ${fill}`} style={{ width }} />;
      })}
    </div>
  );
}

function nextStep({ runs, smoke, entry, benchmark }: SubmissionView) {
  if (smoke) {
    const worked = runs.some(({ status }) => status === "graded");
    return {
      href: `/submit?benchmark=${benchmark.slug}`,
      label: worked ? "Submit it in full" : "Submit it again",
    };
  }
  return entry.visibility === "private" || entry.withdrawn
    ? { href: `/entries/${entry.id}`, label: "See the entry" }
    : { href: `/benchmarks/${benchmark.slug}`, label: "See the board" };
}

export function Progress({ submission }: { submission: SubmissionView }) {
  const { runs, status, finishedAt, queuePosition } = submission;
  const final = runs.filter((run) => isFinal(run.status)).length;
  const tally = Object.entries(STATUSES).flatMap(([status, { name }]) => {
    const count = runs.filter((run) => run.status === status).length;
    return count > 0 ? `${count} ${name.toLowerCase()}` : [];
  });
  const next = nextStep(submission);

  return (
    <div className="space-y-2">
      <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-4 gap-y-1 text-sm">
        <p role="status">
          <strong className="font-semibold">{HEADINGS[status]}</strong>
          {`: ${final} of ${counted(runs.length, "run")} done`}{" "}
          <span className="text-muted">({tally.join(", ")})</span>
        </p>
        {finishedAt ? (
          <Link href={next.href} className="button button-small button-primary">
            {next.label}
          </Link>
        ) : (
          <p className="text-muted">
            {queuePosition !== null && (
              <span className="text-ink">Its next run is number {queuePosition} in the queue. </span>
            )}
            You can close this page; the runs go on.
          </p>
        )}
      </div>
      <TallyBar runs={runs} />
    </div>
  );
}
