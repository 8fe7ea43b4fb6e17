import { formatHours, formatUsd } from "@/lib/boards/format";
import { formatBytes } from "@/lib/contracts/amounts";
import type { RunView } from "@/lib/contracts/api/runs";
import type { AgentEnd, Limits } from "@/lib/contracts/protocol";

type Run = Pick<RunView, "status" | "limits" | "attempts">;

const megabytes = (mb: number) => formatBytes(mb * 2 ** 20);

function describeEnd({ reason, exitCode }: AgentEnd, limits: Limits): string {
  switch (reason) {
    case "finished":
      return "The agent finished by itself.";
    case "crashed":
      return `The agent crashed${exitCode === null ? "" : `, with exit code ${exitCode}`}.`;
    case "time-limit":
      return `The agent was stopped when its ${formatHours(limits.timeSec / 3600)} ran out.`;
    case "memory-limit":
      return `The agent was stopped for using more than ${megabytes(limits.memoryMb)} of memory.`;
    case "disk-limit":
      return `The agent was stopped for passing its disk limit of ${megabytes(limits.diskMb)}.`;
    case "budget-limit":
      return `The agent was stopped because its next model call could have passed the budget of ${formatUsd(limits.budgetUsd)}.`;
  }
}

const OUTCOMES = {
  grading: "What it left is being graded.",
  graded: "What it left was graded.",
  failed: "There is no valid result.",
  disqualified: "A maintainer disqualified the run.",
};

/** Anyone who sees the run sees this, so it quotes nothing that an agent, a grader or a provider wrote. */
export function stopSentence({ status, limits, attempts }: Run): string | null {
  if (status === "queued" || status === "running" || status === "paused") return null;
  if (status === "cancelled") return "The run was cancelled, and does not count.";
  if (status === "infrastructure")
    return "The run stopped through faults of the portal's, and waits for a maintainer.";
  // Between two attempts, only a cancel can fail a run.
  const last = attempts.at(-1)?.state;
  if (last === "cancelled" || (status === "failed" && (last === "infrastructure" || last === "lost")))
    return "Its lab cancelled the run after it began.";
  const tried = attempts.findLast(({ gradeOnly }) => !gradeOnly);
  if (tried?.agentEnd) return `${describeEnd(tried.agentEnd, limits)} ${OUTCOMES[status]}`;
  return tried?.state === "failed" && !tried.startedAt
    ? `The agent could not be started. ${OUTCOMES[status]}`
    : OUTCOMES[status];
}
