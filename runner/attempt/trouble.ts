import type { Trouble } from "../gateway";
import { mayPass } from "../portal/retry";
import type { Pauses } from "../sandboxes/pauses";
import { storable } from "../text";
import type { Performance } from "./performance";

const MAX_REASON_CHARS = 500;
/** A lab can cause a pause at will, so one gives a fresh start only within this share of the time limit. */
const FRESH_START_SHARE = 0.05;

/** Keeps the agent and its clock stopped while a provider takes no calls, and hands the run back if that lasts. */
export function waitOutTrouble(
  performance: Performance,
  pauses: Pauses,
  over: AbortSignal,
): (trouble: Trouble | null) => void {
  const { request, kept, meter, reporter, logs, secrets, clock, settings, log } = performance;
  const untold = (error: unknown) => log.error({ err: error }, "A pause could not be written to disk.");
  let pause: { release: () => void; ended: AbortController } | null = null;
  let reason = "";
  let ours = false;
  over.addEventListener("abort", () => pause?.ended.abort());

  /** A pause for want of the portal is no matter for the lab, and ends when the portal is back. */
  async function losePatience(ended: AbortSignal): Promise<void> {
    do await clock.sleep(settings.pauseSec * 1000, ended);
    while (!ended.aborted && (ours || mayPass(await reporter.beat(ended))));
    if (ended.aborted) return;
    try {
      if (meter.usage.usedSec > request.limits.timeSec * FRESH_START_SHARE) kept.markResumes();
    } finally {
      performance.handBack(reason);
    }
  }

  function begin() {
    const ended = new AbortController();
    losePatience(ended.signal).catch(untold);
    return { release: pauses.hold(), ended };
  }

  return (trouble) => {
    if (over.aborted) return;
    if (trouble) {
      const line = secrets.scrubber.text(trouble.reason).replace(/[\s\p{Cc}]+/gu, " ");
      reason = storable(line, MAX_REASON_CHARS).trim();
      ours = trouble.ours ?? false;
      pause ??= begin();
      logs.note(`Paused, with the agent's clock stopped. ${reason}`);
      reporter.emit("run.paused", { reason, needsLab: trouble.needsLab }).catch(untold);
    } else if (pause) {
      pause.ended.abort();
      pause.release();
      pause = null;
      logs.note("The pause is over, and the agent goes on.");
      reporter.emit("run.resumed", { after: "pause" }).catch(untold);
    }
  };
}
