import { filterRows } from "@/lib/boards/filter";
import type { BadgeQuery } from "@/lib/contracts/api/exports";
import { Refusal } from "@/lib/contracts/errors";
import { badgeSvg } from "@/lib/exports/badge";
import { getBoard } from "../boards/get";
import type { Context } from "../context";

export async function getBadge(ctx: Context, slug: string, query: BadgeQuery) {
  const { stat, interval, track, entry, ...filter } = query;
  const board = await getBoard(ctx, slug, { stat, interval, track });
  const row =
    entry === undefined
      ? filterRows(board.entries, { ...filter, sort: "score", order: "desc" }).find(
          ({ rank, hasResult, people }) => rank !== null && hasResult && !people,
        )
      : board.entries.find(({ id }) => id === entry);
  if (entry !== undefined && !row) throw new Refusal("not-found", "There is no such entry on this board.");
  return { name: `${slug}-badge.svg`, text: badgeSvg(board, row) };
}
