import { canResume } from "./checkpoints";
import type { Performance } from "./performance";

/** Past this, the attempt itself may be what brings the runner down. */
const MAX_RESTARTS = 10;

/** The step that an attempt takes first. */
export type Opening = { step: "begin" | "resume" | "save" } | { step: "grade"; workspace: string };

export function openingOf({ request }: Performance): Opening {
  return request.workspace ? { step: "grade", workspace: request.workspace } : { step: "begin" };
}

/** Where an attempt that the runner's last life left goes on from. Null if it must be handed back. */
export function reopeningOf(performance: Performance): Opening | null {
  const { request, kept, reporter } = performance;
  const { started, agentEnded, restarts } = reporter.progress;
  if (restarts >= MAX_RESTARTS) return null;
  if (kept.isSettled && !agentEnded) return null;
  if (!started || request.workspace) return openingOf(performance);
  const { saved } = kept;
  if (saved) return { step: "grade", workspace: saved };
  if (!kept.isIntact) return null;
  if (agentEnded) return { step: "save" };
  return canResume(performance) ? { step: "resume" } : null;
}

const GOING_ON = {
  begin: "The agent had not started.",
  resume: "The agent goes on from its files as they were left.",
  save: "The agent had ended, and is not run again.",
  grade: "The grading starts again.",
};

/** The run may have been given to another meanwhile, so nothing starts until the portal has confirmed the lease. */
export async function reopen(
  { kept, reporter, logs, signal }: Performance,
  { step }: Opening,
): Promise<void> {
  kept.unsaved = step === "resume" || step === "save";
  await reporter.confirmLease(signal);
  await reporter.emit("run.resumed", { after: "restart" });
  logs.note(`The runner was restarted. ${GOING_ON[step]}`);
}
