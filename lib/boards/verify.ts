import { boardSchema, type Board } from "@/lib/contracts/api/boards";
import { describeIssues } from "@/lib/contracts/common";
import { snapshotInputsSchema, type UncheckedSnapshot } from "@/lib/contracts/snapshot";
import { RESAMPLES, ScoringError } from "@/lib/scoring";
import { buildBoard } from "./build";
import { compareBoards, type Difference } from "./verify-differences";

export interface Recomputation {
  /** Null where none can be computed, and `problem` says why. */
  board: Board | null;
  problem: string | null;
  differences: Difference[];
  /** Explanations that this release words another way. */
  reworded: Difference[];
  /** Kinds of field that boards have gained since the snapshot was made. */
  unstated: string[];
  /** How many values were compared. */
  values: number;
}

const impossible = (reason: string): Recomputation => ({
  ...{ board: null, differences: [], reworded: [], unstated: [], values: 0 },
  problem: `No board can be computed from its results and settings: ${reason}`,
});

/** Builds a snapshot's board again from its raw results, and compares it with the one that it states. */
export function recompute(snapshot: UncheckedSnapshot): Recomputation {
  const inputs = snapshotInputsSchema.safeParse(snapshot);
  if (!inputs.success) return impossible(`${describeIssues(inputs.error)}.`);
  const { resamples, ...settings } = inputs.data.settings;
  const { entries } = inputs.data.data;
  // The later of the two would hide the other's results.
  if (new Set(entries.map(({ id }) => id)).size < entries.length)
    return impossible("two entries have one id.");
  let built: Board;
  try {
    built = buildBoard(inputs.data.data, settings);
  } catch (error) {
    if (error instanceof ScoringError) return impossible(error.message);
    throw error;
  }
  const board = boardSchema.safeParse(built);
  if (!board.success) return impossible(`${describeIssues(board.error)}.`);

  const { differences, ...counts } = compareBoards(snapshot.board, board.data);
  const listed = new Set(built.entries.map(({ id }) => id));
  return {
    board: built,
    problem: null,
    ...counts,
    differences: [
      ...(resamples === RESAMPLES
        ? []
        : [{ entry: null, field: "settings.resamples", stated: resamples, recomputed: RESAMPLES }]),
      // A snapshot holds only its own track's results, so that none of them goes unchecked.
      ...entries
        .filter(({ id }) => !listed.has(id))
        .map(({ name, track }) => ({
          entry: name,
          field: "track",
          stated: track,
          recomputed: settings.track,
        })),
      ...differences.map((each) => ({ ...each, field: each.field || "board" })),
    ],
  };
}
