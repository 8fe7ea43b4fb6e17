import { setTimeout as sleep } from "node:timers/promises";

/** Gives the condition's first truthy value. It asks less and less often, as asking takes CPU from what it awaits. */
export async function until(condition, timeoutMs = 120_000) {
  const start = performance.now();
  for (;;) {
    const found = await condition();
    if (found) return found;
    const waitedMs = performance.now() - start;
    if (waitedMs > timeoutMs) throw new Error(`This never came true: ${condition}`);
    await sleep(Math.min(10 + waitedMs / 6, 2000));
  }
}

const WAITERS =
  "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";

/** On PostgreSQL, waits until `work` has come to a lock, and so made this many connections that wait for one. */
export async function untilBlocked({ db }, work, waiters = 1) {
  let ended = false;
  void Promise.allSettled([work]).then(() => (ended = true));
  await until(async () => ended || (await db.execute(WAITERS)).length >= waiters);
  if (!ended) return;
  await work;
  throw new Error("It ended without waiting for a lock.");
}

/** Gives a submission once it has finished. */
export const untilFinished = (who, { id }) =>
  until(async () => {
    const submission = await who.read(`/submissions/${id}`);
    return submission.status === "finished" && submission;
  });
