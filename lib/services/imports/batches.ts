import { setImmediate } from "node:timers/promises";

/** Lets other requests in between batches. Awaiting the embedded database alone would not: it answers in-process. */
export async function* inBatches<Item>(items: readonly Item[], size: number): AsyncGenerator<Item[]> {
  for (let start = 0; start < items.length; start += size) {
    if (start > 0) await setImmediate();
    yield items.slice(start, start + size);
  }
}
