import { vi } from "vitest";

export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 10 });

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/**
 * A sandbox's time limit is real time, so a busy machine may reach a short one before the command is under way.
 * This gives the run of the first limit, in seconds, within which it did get under way, or else of the longest.
 */
export async function withShortLimit(start, gotUnderWay) {
  for (const limitSec of [1, 8]) {
    const run = await start(limitSec);
    if (gotUnderWay(run)) return { run, limitSec };
  }
  return { run: await start(60), limitSec: 60 };
}
