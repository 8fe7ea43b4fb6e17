import { formatCount } from "@/lib/contracts/amounts";
import type { RunView } from "@/lib/contracts/api/runs";
import { ManualLink } from "../manual/manual-link";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { ResumeButton } from "./resume-button";

/** Why a run waits or has stopped, and what can be done about it. */
export function RunState({ run }: { run: RunView }) {
  const { queue } = run;
  const stopped = run.inspects ? null : run.stopped;
  const detail = run.detail && <p className="overflow-hidden whitespace-pre-line">{inertText(run.detail)}</p>;
  if (run.status === "paused") {
    return (
      <Notice alarm={run.canResume} title={run.canResume ? "Paused until you resume it" : "Paused"}>
        {detail}
        <Pause run={run} />
      </Notice>
    );
  }
  const waiting = run.attempts.at(-1)?.waiting;
  if (waiting) {
    return (
      <Notice title="Waiting in a cluster’s queue">
        <p>{inertText(waiting)} The agent’s clock has not started.</p>
        {detail}
      </Notice>
    );
  }
  if (queue) {
    return (
      <Notice
        title={
          queue.waiting ? "No runner can take it yet" : `Number ${formatCount(queue.position)} in the queue`
        }
      >
        <p>{queue.waiting ?? "Labs take turns, so its place can change."}</p>
        {detail}
      </Notice>
    );
  }
  return (
    (stopped ?? detail) && (
      <Notice>
        {stopped && <p>{stopped}</p>}
        {detail}
        {run.status === "failed" && run.canManage && (
          <p>
            The log below has what the agent and the grader printed. The manual says{" "}
            <ManualLink page="agents#what-the-agent-gets">what an agent is given</ManualLink> and{" "}
            <ManualLink page="agents#how-a-run-ends">how a run can end</ManualLink>.
          </p>
        )}
      </Notice>
    )
  );
}

function Pause({ run: { id, canManage, canResume, submission } }: { run: RunView }) {
  const free = "Its clock is stopped, and the pause costs it nothing.";
  if (!canManage) return <p>{free}</p>;
  const secrets = (
    <Link href={`/labs/${submission.lab.slug}#secrets`} className="link">
      your lab’s secrets
    </Link>
  );
  if (!canResume) {
    return (
      <p>
        {free} Its runner keeps trying, and goes on by itself. If the key or its credit is the cause, add
        credit or replace the key in {secrets}.
      </p>
    );
  }
  return (
    <>
      <p>
        {free} Add credit, or replace the key in {secrets}. Then resume it: it keeps its seed, and the time
        and money that it has left.
      </p>
      <ResumeButton id={id} />
    </>
  );
}
