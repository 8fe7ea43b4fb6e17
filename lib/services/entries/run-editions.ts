import { loadEdition, type Edition } from "../benchmarks/load";
import type { Context } from "../context";
import type { RunWithResults } from "../runs/results";

/** Gives the edition to describe a run by: the board's if it counts there, and else the one that it ran on. */
export function runEditions(ctx: Context, current: Edition) {
  const loaded = new Map([[current.id, current]]);
  return async ({ pinned, editionId }: RunWithResults): Promise<Edition> => {
    if (pinned) return current;
    const edition = loaded.get(editionId) ?? (await loadEdition(ctx, editionId));
    loaded.set(editionId, edition);
    return edition;
  };
}
