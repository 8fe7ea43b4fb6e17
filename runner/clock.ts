import { setTimeout as delay } from "node:timers/promises";

/** The time of the protocol: signatures, heartbeats and retries. A sandbox's time limit is always real time. */
export interface RunnerClock {
  now(): Date;
  /** Resolves early, and never rejects, when the signal is aborted. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const systemClock: RunnerClock = {
  now: () => new Date(),
  async sleep(ms, signal) {
    await delay(Math.min(ms, LONGEST_TIMER_MS), undefined, { signal }).catch(() => undefined);
    if (ms > LONGEST_TIMER_MS && !signal.aborted) await systemClock.sleep(ms - LONGEST_TIMER_MS, signal);
  },
};

export function stopwatch(): () => number {
  const start = performance.now();
  return () => Math.round(performance.now() - start);
}

/** Whether the promise settled in time. */
export async function settlesWithin(ms: number, promise: Promise<unknown>): Promise<boolean> {
  const done = new AbortController();
  const settle = () => done.abort();
  promise.then(settle, settle);
  await systemClock.sleep(ms, done.signal);
  return done.signal.aborted;
}
