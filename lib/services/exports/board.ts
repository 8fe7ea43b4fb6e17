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

export async function exportBoard(
  ctx: Context,
  slug: string,
  query: FilteredBoardQuery,
  extension: Extension,
) {
  const board = await getBoard(ctx, slug, query);
  return { name: `${slug}-${board.stat}.${extension}`, text: WRITERS[extension](board, query) };
}

export async function exportSnapshot(ctx: Context, id: string, extension: Extension) {
  const { board } = await getSnapshot(ctx, id);
  return { name: `${snapshotName(id)}.${extension}`, text: WRITERS[extension](board) };
}

export async function embedBoard(ctx: Context, slug: string, query: EmbedQuery): Promise<string> {
  return boardEmbed(await getBoard(ctx, slug, query), query);
}
