import type { BoardSettings } from "@/lib/boards/build";
import type { Board } from "@/lib/contracts/api/boards";
import type { Context } from "../context";
import { charsOf, parseBoard, type Pieces } from "./board-text";

export interface ComputedBoard {
  board: Board;
  /** The same board as JSON, with its rows in the same order. */
  text: Pieces;
  /** What it was computed from. */
  data: Pieces;
  chars: number;
}

const samePieces = (a: Pieces, b: Pieces) =>
  a.head === b.head &&
  a.entries.length === b.entries.length &&
  a.entries.every((entry, index) => entry === b.entries[index]);

/** Many changes, such as a run starting or a private result, leave the data as it was. Then `stale` still holds. */
export async function computeBoardFrom(
  ctx: Context,
  data: Pieces,
  settings: BoardSettings,
  { stale, lane }: { stale?: ComputedBoard | undefined; lane?: string | undefined } = {},
): Promise<ComputedBoard> {
  if (stale && samePieces(stale.data, data)) return { ...stale, data };
  const text = await ctx.calculator.run("board", { data, settings }, lane);
  return { board: await parseBoard(text), text, data, chars: charsOf(text) + charsOf(data) };
}
