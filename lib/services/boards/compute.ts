import type { BoardSettings } from "@/lib/boards/build";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { DataEntry } from "@/lib/contracts/board-data";
import { tallySchema } from "@/lib/contracts/ledger";
import { floorGuard, rankRows, type FloorRisk } from "@/lib/scoring";
import type { Context } from "../context";
import type { RunJob } from "../jobs/calculator";
import { pacer } from "../jobs/pace";
import { refusalOf } from "../jobs/refusal";
import { charsOf, parseBoard, type DataPieces, type Pieces } from "./board-text";

/** It bounds a worker's memory, and the time that this thread takes to copy a job to it. */
const ENTRIES_A_JOB = 250;

type Head = Omit<Board, "entries">;

/** All that one entry gives a board. Only the rank depends on other entries, and the one in here is not the board's. */
interface Part {
  /** What it was computed from. */
  data: string;
  /** Absent if it is on another track. */
  row?: BoardEntry;
  text?: string;
  /** The line that it draws, if it is people's attempts. */
  line?: Board["baselines"][number] | undefined;
  risk?: FloorRisk | undefined;
}

export interface ComputedBoard {
  board: Board;
  /** What it was computed from. */
  data: DataPieces;
  /** With no entry's line. */
  head: Head;
  parts: ReadonlyMap<string, Part>;
  chars: number;
}

const blanked = (json: string, blanks: object) =>
  JSON.stringify({ ...(JSON.parse(json) as object), ...blanks });

const differOnlyIn = (blanks: object, one: string, other: string) =>
  blanked(one, blanks) === blanked(other, blanks);

/** The part for `data`, if that differs from its own in no more than what a row only repeats. */
function reuse(part: Part | undefined, data: string): Part | undefined {
  if (!part || part.data === data) return part;
  if (!differOnlyIn({ ledger: null, pending: null }, part.data, data)) return undefined;
  if (!part.row) return { data };
  const { ledger, pending } = JSON.parse(data) as DataEntry;
  const row = { ...part.row, pending, ledger: ledger ? tallySchema.parse(ledger) : null };
  return { ...part, data, row, text: JSON.stringify(row) };
}

async function computeParts(run: RunJob, data: DataPieces, settings: BoardSettings) {
  const text = await run("board", { data, settings });
  const { entries, ...head } = await parseBoard(text);
  const parts = new Map(data.ids.map((id, index): [string, Part] => [id, { data: data.entries[index]! }]));
  for (const [index, row] of entries.entries()) {
    const line = head.baselines.find(({ id }) => id === row.id);
    Object.assign(parts.get(row.id)!, {
      row,
      text: text.entries[index],
      line,
      risk: text.floorRisks.get(row.id),
    });
  }
  return { parts, head: { ...head, baselines: head.baselines.filter(({ id }) => !parts.has(id)) } };
}

const RANKED_BY = ["entry", "score", "low", "high"] as const;

/** The earlier board's rows in their places, if nothing that ranks them has changed. Ranking copies every row. */
function inOldPlaces(stale: ComputedBoard, parts: ReadonlyMap<string, Part>): BoardEntry[] | undefined {
  const entries: BoardEntry[] = [];
  for (const old of stale.board.entries) {
    const row = parts.get(old.id)?.row;
    if (row === stale.parts.get(old.id)!.row) entries.push(old);
    else if (row && RANKED_BY.every((key) => row[key] === old[key]))
      entries.push({ ...row, rank: old.rank, rankRange: old.rankRange });
    else return undefined;
  }
  return entries;
}

function join(head: Head, parts: ReadonlyMap<string, Part>, stale: ComputedBoard | undefined): Board {
  const guard = floorGuard();
  const rows: BoardEntry[] = [];
  const lines = new Map<string, Board["baselines"][number]>();
  for (const { row, line, risk } of parts.values()) {
    if (risk) guard(risk);
    if (row) rows.push(row);
    if (line) lines.set(line.id, line);
  }
  const entries =
    (stale?.board.entries.length === rows.length && inOldPlaces(stale, parts)) || rankRows(rows);
  const people = entries.filter(({ id }) => lines.has(id)).map(({ id }) => lines.get(id)!);
  return { ...head, baselines: [...head.baselines, ...people], entries };
}

/** Gives what `buildBoard` would. Of the entries that `stale` has, it scores only those whose results have changed. */
export async function computeBoardFrom(
  ctx: Context,
  data: DataPieces,
  settings: BoardSettings,
  { stale, lane }: { stale?: ComputedBoard | undefined; lane?: string | undefined } = {},
): Promise<ComputedBoard> {
  const sameHead = stale?.data.head === data.head;
  const sameRules = stale && (sameHead || differOnlyIn({ withdrawn: null }, stale.data.head, data.head));
  const earlier = sameRules ? stale.parts : undefined;
  // Many changes, such as a run starting or a private result, leave the data as it was.
  const unchanged = (text: string, index: number) => text === stale?.data.entries[index];
  if (sameHead && stale.parts.size === data.ids.length && data.entries.every(unchanged))
    return { ...stale, data };

  const parts = new Map<string, Part>();
  const due: number[] = [];
  for (const [index, id] of data.ids.entries()) {
    const part = reuse(earlier?.get(id), data.entries[index]!);
    if (part) parts.set(id, part);
    else due.push(index);
  }
  async function scoreDue(run: RunJob): Promise<Head> {
    for (;;) {
      const some = due.splice(0, ENTRIES_A_JOB);
      const pick = (all: string[]) => some.map((index) => all[index]!);
      const asked = { head: data.head, ids: pick(data.ids), entries: pick(data.entries) };
      const computed = await computeParts(run, asked, settings);
      for (const [id, part] of computed.parts) parts.set(id, part);
      if (due.length === 0) return computed.head;
    }
  }
  const head = sameHead && due.length === 0 ? stale.head : await ctx.calculator.inOneTurn(lane, scoreDue);

  let chars = charsOf(data);
  for (const { text = "" } of parts.values()) chars += text.length;
  try {
    return { board: join(head, parts, stale), data, head, parts, chars };
  } catch (error) {
    throw refusalOf(error);
  }
}

/** Inside a string the quotes would be escaped, and nothing before a row's own rank has such keys. */
const STANDING = /"rank":(?:null|\d+),"rankRange":(?:null|\[\d+,\d+\])/;

/** The board as JSON, with these of its rows. */
export async function boardJson({ board, parts }: ComputedBoard, rows = board.entries): Promise<Pieces> {
  const pause = pacer();
  const entries: string[] = [];
  for (const { id, rank, rankRange } of rows) {
    entries.push(parts.get(id)!.text!.replace(STANDING, JSON.stringify({ rank, rankRange }).slice(1, -1)));
    await pause();
  }
  return { head: JSON.stringify({ ...board, entries: undefined }), entries };
}
