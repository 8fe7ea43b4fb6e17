import { pacer } from "../jobs/pace";

/** Lets other requests in between batches. */
export async function* inBatches<Item>(items: readonly Item[], size: number): AsyncGenerator<Item[]> {
  const pause = pacer();
  for (let start = 0; start < items.length; start += size) {
    await pause();
    yield items.slice(start, start + size);
  }
}
