import { recompute } from "@/lib/boards/verify";
import { identify, readSnapshot } from "@/lib/formats/snapshot";

const MAX_LISTED = 1000;

/** `cited` is the id that the reader expects, if they gave one. */
export function checkSnapshot(bytes: Uint8Array, name: string, cited?: string) {
  const snapshot = readSnapshot(bytes, name);
  const { id, hash } = identify(snapshot);
  const { board, problem, differences, reworded, unstated, values } = recompute(snapshot);
  const seals = [
    { entry: null, field: "id", stated: snapshot.id, recomputed: id },
    { entry: null, field: "hash", stated: snapshot.hash, recomputed: hash },
  ].filter(({ stated, recomputed }) => stated !== recomputed);
  const problems = [
    seals.length > 0 &&
      "Its content does not give the id and hash that it states: it was changed after it was made.",
    cited !== undefined && cited !== id && `It is not the snapshot that was cited, ${cited}.`,
    problem,
    differences.length > 0 && "Its board is not the one that its raw results and settings give.",
  ].filter((each) => typeof each === "string");

  return {
    ok: problems.length === 0,
    id,
    hash,
    cited: cited ?? null,
    benchmark: board?.benchmark ?? null,
    stat: board?.stat ?? null,
    entries: board?.entries.length ?? null,
    /** Rows with a paper's aggregates in place of runs, which can only be carried over. */
    entriesWithoutRuns: board?.entries.filter(({ aggregates }) => aggregates).length ?? null,
    valuesCompared: values - reworded.length,
    problems,
    differenceCount: seals.length + differences.length,
    differences: [...differences.slice(0, MAX_LISTED), ...seals],
    reworded: reworded.slice(0, MAX_LISTED),
    unstated,
  };
}

export type Check = ReturnType<typeof checkSnapshot>;
