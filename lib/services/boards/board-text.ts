import { buildBoard, type BoardSettings } from "@/lib/boards/build";
import { boardSchema } from "@/lib/contracts/api/boards";
import type { BoardData, DataEntry } from "@/lib/contracts/board-data";

/** A board, or its data, as JSON in pieces. Text crosses between threads at once, and can be parsed bit by bit. */
export interface Pieces {
  /** All but the entries. */
  head: string;
  entries: string[];
}

export const charsOf = ({ head, entries }: Pieces) =>
  entries.reduce((sum, entry) => sum + entry.length, head.length);

export const joinPieces = ({ head, entries }: Pieces) =>
  `${head.slice(0, -1)},"entries":[${entries.join()}]}`;

export function computeBoardText({ data, settings }: { data: Pieces; settings: BoardSettings }): Pieces {
  const whole: BoardData = {
    ...(JSON.parse(data.head) as Omit<BoardData, "entries">),
    entries: data.entries.map((entry) => JSON.parse(entry) as DataEntry),
  };
  // The API sends this text as it is, so it must hold only what the schema declares.
  const { entries, ...head } = boardSchema.parse(buildBoard(whole, settings));
  return { head: JSON.stringify(head), entries: entries.map((entry) => JSON.stringify(entry)) };
}
