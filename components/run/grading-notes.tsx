import { formatScore } from "@/lib/boards/format";
import { counted, formatCount } from "@/lib/contracts/amounts";
import type { GradingView } from "@/lib/contracts/api/grading";
import type { RunView } from "@/lib/contracts/api/runs";
import { Fact, Facts } from "../ui/facts";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { formatCost } from "./amounts";

export function GradingIncomplete({ run: { id, status, grading, unit } }: { run: RunView }) {
  if (!grading.incomplete) return null;
  const { low, high, ungraded, total } = grading.incomplete;
  return (
    <Notice title="Grading incomplete">
      <p>
        The score lies between {formatScore(low, unit)} and {formatScore(high, unit)}, with{" "}
        <Link href={`/runs/${id}/rubric`} className="link">
          {formatCount(ungraded)} of {formatCount(total)} requirements
        </Link>{" "}
        still to be judged. None of them counts as failed.{" "}
        {status === "infrastructure" && "A maintainer can have them judged again, or grade them."}
      </p>
    </Notice>
  );
}

/** What a reader must know to weigh the results. */
export function GradingNotes({
  grading: { judges, judging, substitutes, overridden, trustsLogs },
  audited,
}: {
  grading: GradingView;
  audited: boolean;
}) {
  if (judges.length + substitutes.length + overridden === 0 && !judging && !trustsLogs) return null;
  return (
    <Facts>
      {judges.length > 0 && (
        <Fact name="Judged by models">
          {judges.map(({ role, model, prompt }) => (
            <p key={role}>
              {model} <span className="text-muted">as {role}, with the prompt</span>{" "}
              <code title={prompt}>{prompt.slice(0, 8)}</code>
            </p>
          ))}
        </Fact>
      )}
      {overridden > 0 && (
        <Fact name="Overridden">
          A maintainer graded {counted(overridden, "requirement")} in the judge’s place.
        </Fact>
      )}
      {judging && (
        <Fact name="Cost of judging">
          {(judging.estimatedCalls > 0 || judging.unreportedNanoUsd > 0) && "At most "}
          {formatCost(judging.costNanoUsd + judging.unreportedNanoUsd)} for {counted(judging.calls, "call")},
          outside the agent’s budget
        </Fact>
      )}
      {trustsLogs && (
        <Fact name={audited ? "Audited" : "Unaudited"}>
          The grader only adds up what the agent logged{audited && ", and a maintainer has read the run"}.
        </Fact>
      )}
      {substitutes.length > 0 && (
        <Fact name="Substituted">
          {substitutes.map(({ wanted, used }) => (
            <p key={wanted} className="wrap-anywhere">
              The task’s image <code>{wanted}</code> was replaced by {used}
            </p>
          ))}
        </Fact>
      )}
    </Facts>
  );
}
