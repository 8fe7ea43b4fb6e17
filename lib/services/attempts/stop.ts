import type { Transaction } from "../context";
import { enqueueMessage } from "../messages/enqueue";
import type { Run } from "../runs/settle";
import { endAttempt, liveAttemptOf } from "./lifecycle";

/** Ends the attempt that holds a locked run, if one does, and tells its runner. */
export async function stopAttempt(ctx: Transaction, run: Run, taskVersion: string, reason: string) {
  const attempt = await liveAttemptOf(ctx, run.id);
  if (!attempt) return;
  await endAttempt(ctx, attempt, { state: "cancelled" });
  const data = { run: run.id, attempt: attempt.id, taskVersion, reason };
  await enqueueMessage(ctx, attempt.runnerId, { type: "run.cancelled", data });
}
