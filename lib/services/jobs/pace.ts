import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

/**
 * Gives a function to await between the steps of long work, so that other requests are answered meanwhile.
 * Awaiting the embedded database is not enough: it answers on this thread, without a turn of the event loop.
 */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await setImmediate();
    since = performance.now();
  };
}

/** Parses many small documents without holding up other requests. */
export async function parseEach<Value>(texts: Iterable<string>): Promise<Value[]> {
  const pause = pacer();
  const values: Value[] = [];
  for (const text of texts) {
    values.push(JSON.parse(text) as Value);
    await pause();
  }
  return values;
}
