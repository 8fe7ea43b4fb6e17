import type { Logger } from "pino";
import type { RunnerClock } from "../clock";
import type { Reply } from "./client";

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 10_000;
const LONGEST_ASKED_PAUSE_MS = 60_000;

/** A 401 or a redirect means a wrong clock, secret or proxy. An operator can mend those, so nothing is dropped. */
export const mayPass = ({ status }: Reply) =>
  status === null || status >= 500 || (status >= 300 && status < 400) || [401, 408, 429].includes(status);

/** Jittered, so that the runners of a portal that comes back do not all call at once. */
export function pauseMs(failures: number, { retryAfterSec = 0 }: Reply): number {
  const backOff =
    Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  return Math.max(backOff, Math.min(retryAfterSec * 1000, LONGEST_ASKED_PAUSE_MS));
}

/** Tries until the portal gives a lasting answer or `giveUp` says so. Throws only the signal's reason. */
export async function persist(
  what: string,
  tryOnce: () => Promise<Reply>,
  options: { clock: RunnerClock; log: Logger; signal: AbortSignal; giveUp?: () => boolean },
): Promise<Reply> {
  for (let failures = 1; ; failures++) {
    options.signal.throwIfAborted();
    const reply = await tryOnce();
    options.signal.throwIfAborted();
    if (!mayPass(reply) || options.giveUp?.()) return reply;
    options.log[failures === 3 ? "warn" : "debug"](`Could not ${what} (${reply.summary}). Trying again.`);
    await options.clock.sleep(pauseMs(failures, reply), options.signal);
  }
}
