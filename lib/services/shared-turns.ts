import { setImmediate } from "node:timers/promises";

/**
 * Does work one go at a time, and all who ask meanwhile share the next. They never share one that has begun: it could
 * miss a write that they have seen succeed.
 */
export function sharedTurns<Result>(): (work: () => Promise<Result>) => Promise<Result> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: Promise<Result> | null = null;
  async function take(work: () => Promise<Result>) {
    await previous;
    await setImmediate();
    next = null;
    const working = work();
    previous = working.catch(() => undefined);
    return working;
  }
  return (work) => (next ??= take(work));
}
