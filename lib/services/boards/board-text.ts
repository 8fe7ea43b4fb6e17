import { buildBoard, type BoardSettings } from "@/lib/boards/build";
import { compareOn } from "@/lib/boards/compare";
import { boardSchema, type Board, type BoardEntry } from "@/lib/contracts/api/boards";
import type { BoardData } from "@/lib/contracts/board-data";
import type { About } from "@/lib/contracts/published";
import type { FloorRisk } from "@/lib/scoring";
import { parseEach } from "../jobs/pace";

/** A board, or its data, as JSON in pieces. Text crosses between threads at once, and can be parsed bit by bit. */
export interface Pieces {
  /** All but the entries. */
  head: string;
  entries: string[];
}

/** A board's data, with the id of each of its entries. */
export interface DataPieces extends Pieces {
  ids: string[];
}

export const charsOf = ({ head, entries }: Pieces) =>
  entries.reduce((sum, entry) => sum + entry.length, head.length);

export const joinPieces = ({ head, entries }: Pieces) =>
  `${head.slice(0, -1)},"entries":[${entries.join()}]}`;

export const toPieces = ({ entries, ...head }: Board): Pieces => ({
  head: JSON.stringify(head),
  entries: entries.map((entry) => JSON.stringify(entry)),
});

/** For a worker: it does not pause. */
const fromPieces = <Whole extends Board | BoardData>({ head, entries }: Pieces) =>
  ({ ...JSON.parse(head), entries: entries.map((entry): unknown => JSON.parse(entry)) }) as Whole;

/** For the thread that answers requests. */
export const parseBoard = async ({ head, entries }: Pieces): Promise<Board> => ({
  ...(JSON.parse(head) as Omit<Board, "entries">),
  entries: await parseEach<BoardEntry>(entries),
});

/** The API sends this text as it is, so it holds only what the schema declares. */
export function computeBoardText({ data, settings }: { data: Pieces; settings: BoardSettings }) {
  const floorRisks = new Map<string, FloorRisk>();
  const board = buildBoard(fromPieces<BoardData>(data), settings, floorRisks);
  return { ...toPieces(boardSchema.parse(board)), floorRisks };
}

export const compareOnText = ({ board, about, ids }: { board: Pieces; about: About; ids: string[] }) =>
  compareOn(fromPieces<Board>(board), about, ids);
