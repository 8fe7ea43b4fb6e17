import { isDeepStrictEqual } from "node:util";
import { and, type SQL } from "drizzle-orm";
import type { BoardSettings } from "@/lib/boards/build";
import { filterRows } from "@/lib/boards/filter";
import {
  boardFilterSchema,
  type Board,
  type BoardQuery,
  type FilteredBoardQuery,
} from "@/lib/contracts/api/boards";
import { Refusal } from "@/lib/contracts/errors";
import { checkView } from "@/lib/scoring";
import { chooseTrack, loadBenchmark, type Benchmark, type Edition } from "../benchmarks/load";
import { isTransaction, type Context } from "../context";
import { joinPieces } from "./board-text";
import { computeBoardFrom, boardJson } from "./compute";
import { isListed } from "./listing";
import { enteredBy } from "./past";
import { loadSource } from "./source";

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

/** A board of the entries that match `which`. No cache sees it, so they may be private. */
export async function computeUncached(ctx: Context, slug: string, which: SQL, query: BoardQuery) {
  const { benchmark, data } = await loadSource(ctx, slug, which);
  const settings = settingsFor(benchmark, query);
  return { ...(await computeBoardFrom(ctx, data, settings)), settings };
}

async function currentSource(ctx: Context, slug: string) {
  const version = (await ctx.caches.versions()).of(slug);
  return ctx.caches.sources.get(slug, version, (stale) => loadSource(ctx, slug, isListed(ctx), { stale }));
}

export async function currentBoard(ctx: Context, slug: string, query: BoardQuery) {
  // What a transaction sees may never be committed.
  if (isTransaction(ctx)) return computeUncached(ctx, slug, isListed(ctx), query);
  const versions = await ctx.caches.versions();
  // Not the source's: while results pour in, one loaded here would be out of date before the board's turn came.
  const benchmark = await ctx.caches.benchmarks.get(slug, versions.portal, () => loadBenchmark(ctx, slug));
  const settings = settingsFor(benchmark, query);
  // Visitors can ask for hundreds of other views, and those must not keep the board that most people read waiting.
  const isUsual = isDeepStrictEqual(settings, settingsFor(benchmark, {}));
  const lane = isUsual ? undefined : `views of ${slug}`;
  const memo = isUsual ? ctx.caches.boards : ctx.caches.views;
  const computed = await memo.get(JSON.stringify([slug, settings]), versions.of(slug), async (stale) =>
    computeBoardFrom(ctx, (await currentSource(ctx, slug)).data, settings, { stale, lane }),
  );
  return { ...computed, settings };
}

/** The board of an earlier edition. What has been made private, withdrawn or disqualified since is so here too. */
export async function pastBoard(
  ctx: Context,
  benchmark: Benchmark,
  edition: Edition & { replacedAt: Date },
  query: BoardQuery,
): Promise<Board> {
  const { slug } = benchmark;
  const settings = settingsFor(benchmark, query);
  const version = (await ctx.caches.versions()).of(slug);
  const which = and(isListed(ctx), enteredBy(ctx, edition))!;
  const source = () =>
    ctx.caches.pastSources.get(edition.id, version, (stale) =>
      loadSource(ctx, slug, which, { stale, edition }),
    );
  const { board } = await ctx.caches.views.get(
    JSON.stringify([edition.id, settings]),
    version,
    async (stale) =>
      computeBoardFrom(ctx, (await source()).data, settings, { stale, lane: `views of ${slug}` }),
  );
  return board;
}

function shownRows({ entries }: Board, query: FilteredBoardQuery) {
  const filtered = boardFilterSchema.keyof().options.some((name) => query[name] !== undefined);
  return filtered ? filterRows(entries, query) : entries;
}

/**
 * The same for everyone: private entries are on no board, not even for their own lab. Other requests hold the same
 * rows, so none may be changed.
 */
export async function getBoard(ctx: Context, slug: string, query: FilteredBoardQuery): Promise<Board> {
  const { board } = await currentBoard(ctx, slug, query);
  return { ...board, entries: shownRows(board, query) };
}

/** The same as JSON. Checking and writing out megabytes for each request would hold up the others. */
export async function getBoardJson(ctx: Context, slug: string, query: FilteredBoardQuery): Promise<string> {
  const computed = await currentBoard(ctx, slug, query);
  return joinPieces(await boardJson(computed, shownRows(computed.board, query)));
}

/** The JSON of `{board, data, settings}`: a board with the very data that it was computed from. */
export async function getBoardWithDataJson(ctx: Context, slug: string, query: BoardQuery): Promise<string> {
  const { settings, ...computed } = await currentBoard(ctx, slug, query);
  const [text, data] = [await boardJson(computed), computed.data];
  return `{"board":${joinPieces(text)},"data":${joinPieces(data)},"settings":${JSON.stringify(settings)}}`;
}
