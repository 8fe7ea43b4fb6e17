import { buildBoard } from "@/lib/boards/build";
import { boardDataOf } from "@/lib/boards/from-results";
import type { Board } from "@/lib/contracts/api/boards";
import type { BoardData } from "@/lib/contracts/board-data";
import { Refusal } from "@/lib/contracts/errors";
import { readResults } from "@/lib/formats/results";
import { quoteAll } from "@/lib/formats/wording";
import { checkView, type Normalization, ScoringError, statK, statLabel, type View } from "@/lib/scoring";
import { referencesAt, sourcesAt } from "../results/sources";
import { notice } from "../terminal/output";

export interface ScoreOptions extends View {
  reference?: string;
  normalize?: Normalization;
  floor?: number;
  entry?: string;
  metric?: string;
}

export async function scoreFile(paths: string[], options: ScoreOptions): Promise<Board> {
  const { stat, interval, seed } = options;
  const problem = checkView(stat, interval);
  if (problem) throw new Refusal("invalid", `${problem} Or keep --interval runs, with --stat mean.`);
  try {
    const board = buildBoard(await readData(paths, options), { stat, interval, seed, track: null });
    if (board.entries.every(({ rank }) => rank === null)) explainNoRanks(board, options);
    return board;
  } catch (error) {
    if (!(error instanceof ScoringError)) throw error;
    const message =
      error.setting === "floor"
        ? error.message.replace(
            /\.$/,
            " with --floor: the least that a result counts for, and what a missing one gets.",
          )
        : error.message;
    throw new Refusal("invalid", message, { cause: error });
  }
}

async function readData(
  paths: string[],
  { reference, normalize, floor, entry, metric }: ScoreOptions,
): Promise<BoardData> {
  const normalization = normalize ?? (reference === undefined ? "none" : "ratio");
  if (normalization !== "none" && reference === undefined) {
    throw new Refusal(
      "invalid",
      `--normalize ${normalization} needs --reference, a table of each task's reference.`,
    );
  }
  const references = reference === undefined ? null : await referencesAt(reference, paths);
  const { results, notices } = await readResults(await sourcesAt(paths), { entry, metric });
  notices.forEach(notice);
  const data = boardDataOf(results, references, { normalization, floor: floor ?? null });

  const ran = new Set(data.tasks.map(({ slug }) => slug));
  const unused = [...new Set(references?.map(({ task }) => task))].filter((task) => !ran.has(task));
  if (unused.length > 0)
    notice(`The board leaves out tasks that have a reference but no runs: ${quoteAll(unused)}.`);
  return data;
}

function explainNoRanks({ entries }: Board, { stat }: View): void {
  // Only an entry with runs on every task has a mean.
  notice(
    entries.some(({ mean }) => mean !== null)
      ? `No entry has the ${statK(stat)} runs on every task that ${statLabel(stat)} needs, so none is ranked. Try --stat mean.`
      : "No entry has runs on every task, so none is ranked. To compare them, keep only the tasks that they share.",
  );
}
