import { Help } from "commander";
import { formatDifference, formatScore } from "@/lib/boards/format";
import { gradingNotes } from "@/lib/boards/grading";
import { counted } from "@/lib/contracts/amounts";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { levelName, methodName, statName } from "@/lib/exports/wording";
import { quote, quoteAll } from "@/lib/formats/wording";
import { standings } from "./standings";

/** A board for a terminal of this many columns. */
export function describeBoard(board: Board, width: number): string[] {
  const wrap = (text: string) => new Help().boxWrap(text, Math.min(width, 100)).split("\n");
  const { lines, shown, hidden } = standings(board, width);
  const notes = [
    ...board.baselines.map(({ label, score }) => `${label}: ${formatScore(score)}`),
    ...methodNotes(board, shown),
    ...gradingNotes(board),
    ...shared(board, ({ intervalNote }) => intervalNote, ""),
    ...shared(board, ({ unranked }) => unranked, "Unranked, "),
    ...shared(
      board,
      ({ hasResult, runs }) => (hasResult || runs === 0 ? null : "No run left a valid result."),
      "",
    ),
    ...board.entries.flatMap(({ entry, claims }) => claims.map((claim) => claimNote(entry, claim))),
    ...(hidden.length > 0
      ? [`Too narrow to show: ${hidden.join(", ")}. --csv and --json hold everything.`]
      : []),
  ];
  const title = `${statName(board)} on ${counted(board.tasks.length, "task")}`;
  return [title, "", ...lines, "", ...notes.flatMap(wrap)];
}

function methodNotes(board: Board, columns: string[]): string[] {
  const methods = new Set(board.entries.map(({ intervalMethod }) => intervalMethod));
  return [
    methods.has(board.interval.method) && `Intervals: ${levelName(board)}, ${methodName(board)}.`,
    methods.has("wilson") && `† Wilson's ${levelName(board)} interval over tasks.`,
    columns.includes("Range") && "Range: the ranks that the intervals allow.",
    columns.some((title) => title.startsWith("vs ")) &&
      "vs: a paired test over tasks. Unclear means that the two cannot be told apart.",
  ].filter((note) => note !== false);
}

/** Each distinct note once, with the entries that it is about unless they are just the ranked ones. */
function shared({ entries }: Board, noteOf: (row: BoardEntry) => string | null, lead: string): string[] {
  const ranked = entries.filter(({ rank }) => rank !== null);
  const names = new Map<string, string[]>();
  for (const row of entries) {
    const note = noteOf(row);
    if (note === null) continue;
    if (!names.has(note)) names.set(note, []);
    names.get(note)!.push(row.entry);
  }
  return [...names].map(([note, about]) =>
    lead === "" && ranked.length === about.length && ranked.every((row) => noteOf(row) === note)
      ? note
      : `${lead}${quoteAll(about)}: ${note}`,
  );
}

export function claimNote(entry: string, claim: BoardEntry["claims"][number]): string {
  const stated = `${quote(entry)} claims ${formatScore(claim.claimed)} (${statName(claim)})`;
  if (claim.computed === null) return `${stated}, which its runs are too few to check.`;
  const verdict = claim.differs ? `a difference of ${formatDifference(claim.difference)}` : "which agrees";
  return `${stated}; its raw results give ${formatScore(claim.computed)}, ${verdict}.`;
}
