import type { Context } from "../context";
import { pruneUploads } from "../pushes/uploads";
import { collectDaily } from "./daily";
import { releaseDoubtedBlobs } from "./shared-blobs";

/** Returns one round of upkeep on files. It runs apart from the rest, so that a silent store holds up no lease. */
export function fileRounds(ctx: Context, signal?: AbortSignal): () => Promise<void> {
  let starting = true;
  return async () => {
    const collects = !starting;
    starting = false;
    await pruneUploads(ctx);
    await releaseDoubtedBlobs(ctx);
    if (collects) await collectDaily(ctx, signal);
  };
}
