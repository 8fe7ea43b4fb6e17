import { and, eq, exists, ne, or, type SQL } from "drizzle-orm";
import { buildBoard, type BoardSettings } from "@/lib/boards/build";
import { filterRows } from "@/lib/boards/filter";
import {
  boardFilterSchema,
  type Board,
  type BoardQuery,
  type FilteredBoardQuery,
} from "@/lib/contracts/api/boards";
import type { BoardData } from "@/lib/contracts/board-data";
import { Refusal } from "@/lib/contracts/errors";
import { entries, runs, submissions } from "@/lib/db";
import { checkView } from "@/lib/scoring";
import { chooseTrack, loadBenchmark, type Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { loadBoardData } from "./data";

/** An entry that has only smoke runs, or only runs cancelled in the queue, has not yet taken part. */
export function hasTakenPart({ db }: Context): SQL {
  return exists(
    db
      .select({ id: runs.id })
      .from(submissions)
      .innerJoin(runs, eq(runs.submissionId, submissions.id))
      .where(
        and(eq(submissions.entryId, entries.id), eq(submissions.smoke, false), ne(runs.status, "cancelled")),
      ),
  );
}

export const isListed = (ctx: Context) =>
  and(eq(entries.visibility, "public"), or(ne(entries.provenance, "runner"), hasTakenPart(ctx)))!;

export function settingsFor(benchmark: Benchmark, query: BoardQuery): BoardSettings {
  const { stat = benchmark.defaultStat, interval = "expanded" } = query;
  const problem = checkView(stat, interval);
  if (problem) throw new Refusal("invalid", problem);
  return {
    stat,
    interval,
    track: query.track === undefined ? null : chooseTrack(benchmark, query.track).slug,
  };
}

/** A board with the very data that it was computed from. */
export async function getBoardWithData(
  ctx: Context,
  slug: string,
  query: BoardQuery,
): Promise<{ board: Board; data: BoardData; settings: BoardSettings }> {
  const benchmark = await loadBenchmark(ctx, slug);
  const settings = settingsFor(benchmark, query);
  const data = await loadBoardData(ctx, benchmark, isListed(ctx));
  return { board: buildBoard(data, settings), data, settings };
}

/** The same for everyone: private entries are on no board, not even for their own lab. */
export async function getBoard(ctx: Context, slug: string, query: FilteredBoardQuery): Promise<Board> {
  const { board } = await getBoardWithData(ctx, slug, query);
  const filtered = boardFilterSchema.keyof().options.some((name) => query[name] !== undefined);
  return filtered ? { ...board, entries: filterRows(board.entries, query) } : board;
}
