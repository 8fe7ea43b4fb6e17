import type { CheckItem, ProbeName } from "@/lib/contracts/api/checks";
import type { AgentEnd } from "@/lib/contracts/protocol";
import type { RunStatus } from "@/lib/contracts/status";
import type { RawResults } from "@/lib/scoring";

/** What is known of one of a check's runs. */
export interface Observation {
  status: RunStatus;
  detail: string | null;
  results: RawResults | null;
  agentEnd: AgentEnd | null;
  /** The end of what its agent printed. */
  output: string;
}

/** It has each probe that the task allows for, from the start. `repeat` joins it once it is queued. */
export type Observations = Partial<Record<ProbeName, Observation>> & { empty: Observation };

export type Judgement = Pick<CheckItem, "outcome" | "detail">;

/** How much of the end of a probe's output is read. */
export const OUTPUT_CHARS = 64 * 1024;
const MAX_LINES = 20;

const ending =
  (outcome: Judgement["outcome"]) =>
  (sentence: string, lines: readonly string[] = []): Judgement => {
    const more = lines.length > MAX_LINES ? [`and ${lines.length - MAX_LINES} more`] : [];
    return { outcome, detail: [sentence, ...lines.slice(0, MAX_LINES), ...more].join("\n") };
  };

export const passed = ending("passed");
export const failed = ending("failed");
export const notApplicable = ending("not-applicable");
export const RUNNING: Judgement = { outcome: "running", detail: "" };

/** Null for a run whose end says something about the task's grader. */
export function unsettled({ status, detail }: Observation): Judgement | null {
  if (status === "graded" || status === "failed") return null;
  if (status === "infrastructure" || status === "cancelled" || status === "disqualified")
    return failed(`It could not be checked. ${detail ?? `Its run ended as ${status}.`}`);
  return RUNNING;
}

/** Completes "The baseline ...". Null if it ran to its end. */
export function stoppedEarly({ agentEnd, detail }: Observation): string | null {
  if (!agentEnd) return `did not run. ${detail ?? ""}`.trim();
  const { reason, exitCode } = agentEnd;
  if (reason === "finished") return null;
  return reason === "crashed"
    ? `exited with code ${exitCode ?? "unknown"}.`
    : `met its ${reason.replace("-", " ")}.`;
}
