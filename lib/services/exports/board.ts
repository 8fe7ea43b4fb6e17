import { filterRows } from "@/lib/boards/filter";
import { withGradingKeys } from "@/lib/boards/grading";
import type { FilteredBoardQuery } from "@/lib/contracts/api/boards";
import type { EmbedQuery } from "@/lib/contracts/api/exports";
import { boardCsv } from "@/lib/exports/csv";
import { boardEmbed } from "@/lib/exports/embed";
import { boardLatex } from "@/lib/exports/latex";
import { boardSvg } from "@/lib/exports/svg";
import { getBoard } from "../boards/get";
import type { Context } from "../context";
import { getSnapshot, snapshotName } from "../snapshots/get";

const WRITERS = { csv: boardCsv, tex: boardLatex, svg: boardSvg };
type Extension = keyof typeof WRITERS;

async function filteredBoard(ctx: Context, slug: string, query: FilteredBoardQuery) {
  const { stat, interval, track } = query;
  const whole = await getBoard(ctx, slug, { stat, interval, track });
  const entries = filterRows(whole.entries, query);
  return { board: { ...whole, entries }, leftOut: whole.entries.length - entries.length };
}

export async function exportBoard(
  ctx: Context,
  slug: string,
  query: FilteredBoardQuery,
  extension: Extension,
) {
  const { board, leftOut } = await filteredBoard(ctx, slug, query);
  return {
    name: `${slug}-${board.stat}.${extension}`,
    text: WRITERS[extension](board, { ...query, leftOut }),
  };
}

export async function exportSnapshot(ctx: Context, id: string, extension: Extension) {
  const { board, createdAt } = await getSnapshot(ctx, id);
  return {
    name: `${snapshotName(id)}.${extension}`,
    text: WRITERS[extension](withGradingKeys(board), { snapshot: { id, createdAt } }),
  };
}

export async function embedBoard(ctx: Context, slug: string, query: EmbedQuery): Promise<string> {
  const { board, leftOut } = await filteredBoard(ctx, slug, query);
  return boardEmbed(board, query, leftOut);
}
