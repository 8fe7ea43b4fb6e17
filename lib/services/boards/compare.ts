import { setImmediate } from "node:timers/promises";
import { compareOn } from "@/lib/boards/compare";
import { splitIds } from "@/lib/boards/compare-sides";
import type { Compared, CompareQuery } from "@/lib/contracts/api/comparisons";
import { getBenchmark } from "../benchmarks/get";
import type { Context } from "../context";
import { getBoard } from "./get";

/** Starts from the public board, so a private entry is as unknown as one that does not exist. */
export async function compareEntries(ctx: Context, slug: string, query: CompareQuery): Promise<Compared> {
  const { about } = await getBenchmark(ctx, slug);
  const board = await getBoard(ctx, slug, { stat: query.stat, interval: query.interval });
  const comparison = compareOn(board, about, splitIds(query.entries));
  const pairs: Compared["pairs"] = [];
  for (const pair of comparison.pairs) {
    pairs.push(pair);
    await setImmediate();
  }
  return { ...comparison, pairs };
}
