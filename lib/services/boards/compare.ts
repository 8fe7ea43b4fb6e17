import { splitIds } from "@/lib/boards/compare-sides";
import type { Compared, CompareQuery } from "@/lib/contracts/api/comparisons";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { loadBenchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { boardJson } from "./compute";
import { currentBoard } from "./get";

/** Starts from the public board, so a private entry is as unknown as one that does not exist. */
export async function compareEntries(ctx: Context, slug: string, query: CompareQuery): Promise<Compared> {
  const { about } = await loadBenchmark(ctx, slug);
  const text = await boardJson(await currentBoard(ctx, slug, { stat: query.stat, interval: query.interval }));
  const input = { board: text, about: about ?? NOTHING_PUBLISHED, ids: splitIds(query.entries) };
  return ctx.calculator.run("comparison", input, `comparisons on ${slug}`);
}
