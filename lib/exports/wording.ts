import { sameStat } from "@/lib/boards/claims";
import { categoryFigure } from "@/lib/boards/filter";
import { budgetsOf, formatScore, METHOD_NAMES, modelBeside, NONE } from "@/lib/boards/format";
import { gradingNotes } from "@/lib/boards/grading";
import { counted } from "@/lib/contracts/amounts";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { Unit } from "@/lib/contracts/published";
import { PROVENANCES } from "@/lib/contracts/status";
import type { Stat } from "@/lib/scoring";
import { statLabel } from "@/lib/scoring/view";

export interface ExportOptions {
  /** Adds each row's figure on this category of tasks. */
  category?: string | undefined;
  /** How many of the board's entries a filter has left out. */
  leftOut?: number;
  /** The one that the board is taken from. */
  snapshot?: { id: string; createdAt: string };
}

// What XML forbids, a terminal obeys, or turns the neighbouring text around.
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069\ufffe\uffff]+/gu;

export const withoutControls = (text: string) => text.replace(UNPRINTABLE, " ");

export const statName = ({ stat }: { stat: string }) => statLabel(stat as Stat);

export const levelName = ({ interval }: Pick<Board, "interval">) => `${Math.round(interval.level * 100)}%`;

export const methodName = ({ interval }: Pick<Board, "interval">) =>
  `${METHOD_NAMES[interval.method]} over ${interval.unit}`;

export function boardTitle({ benchmark, stat, track, tasks }: Board): string {
  const count = counted(tasks.length, "task");
  return `${benchmark.name}: ${statName({ stat })} on ${count}${track === null ? "" : `, track ${track}`}`;
}

export const formatBounds = ({ low, high }: Pick<BoardEntry, "low" | "high">, unit: Unit) =>
  low === null || high === null ? NONE : `[${formatScore(low, unit)}, ${formatScore(high, unit)}]`;

export function provenanceName({ provenance, sandboxed }: BoardEntry): string {
  if (provenance !== "runner") return provenance;
  return sandboxed ? "portal-run" : "portal-run, unsandboxed";
}

/** As the benchmark spells it, since a filter matches it in any case. Undefined where no row has it. */
export const categoryName = ({ entries }: Board, { category }: ExportOptions) =>
  entries.map((row) => categoryFigure(row, category)).find(Boolean)?.category;

/** Gives what tells a row from others of the same name, and what casts doubt on its score. */
export function detailsOn(board: Board, { marked = true } = {}): (row: BoardEntry) => string[] {
  const mixed = new Set(board.entries.map(({ track }) => track)).size > 1;
  return (row) => {
    const { entry, lab, model, track, people, rank, hasResult } = row;
    const claim = claimOf(row, board);
    const marks = [
      row.substitutes.length > 0 && "substitute image",
      Boolean(row.cutoff?.laterThan.length) && "trained after a task's paper",
      row.review?.audited && "audited",
      row.review?.disqualified && `${counted(row.review.disqualified, "run")} disqualified`,
    ];
    return [
      rank !== null && !hasResult && "no valid result",
      ...(marked ? marks : []),
      claim?.differs && `source states ${formatScore(claim.claimed, board.unit)}`,
      people && (people.n === null ? "people" : counted(people.n, "person", "people")),
      lab?.name,
      modelBeside(entry, model),
      mixed && track && `track ${track}`,
    ].filter((part): part is string => Boolean(part));
  };
}

export const lineName = ({ label, human }: Board["baselines"][number]) =>
  human && !/human|people/i.test(label) ? `${label} (human)` : label;

const MAX_SOURCES_NAMED = 3;

export function provenanceNotes(entries: readonly BoardEntry[]): string[] {
  const reported = entries.filter(({ provenance }) => provenance === "reported");
  const sources = [...new Set(reported.map(({ source }) => source?.label))];
  const named = sources.length <= MAX_SOURCES_NAMED && !sources.includes(undefined);
  const notes = {
    runner: "Portal-run: run and graded by the portal's runners.",
    "self-reported": "Self-reported: computed from runs that their owner supplied.",
    reported: `Reported: from ${named ? sources.join("; ") : "published figures"}.`,
  };
  return PROVENANCES.filter((kind) => entries.some(({ provenance }) => provenance === kind)).map(
    (kind) => notes[kind],
  );
}

function budgetNote(entries: readonly BoardEntry[]): string | false {
  const budgets = budgetsOf(entries);
  const undisclosed = budgets.delete(null);
  if (budgets.size > 1) return "The entries' budgets differ.";
  return budgets.size > 0 && undisclosed && "Some budgets are undisclosed, and may differ.";
}

export const withdrawnFrom = ({ withdrawn = [] }: Board) =>
  withdrawn.filter(({ returnedAt }) => returnedAt === null);

const MAX_WITHDRAWN_NAMED = 5;

function withdrawalNote(board: Board): string | false {
  const names = withdrawnFrom(board).map(({ entry, lab }) => `${entry.name} (${lab.name})`);
  const more = names.splice(MAX_WITHDRAWN_NAMED).length;
  return (
    names.length > 0 &&
    withoutControls(`Withdrawn, and not shown: ${names.join("; ")}${more > 0 ? `; and ${more} more` : ""}.`)
  );
}

/** The total that a row's source states for this board's statistic, if it states one. */
export const claimOf = ({ claims }: BoardEntry, { stat }: Board) =>
  claims.find((claim) => sameStat(claim.stat, stat));

/** What a reader who has only the table or the figure must know to weigh it. */
export function caveats(board: Board, options: ExportOptions = {}): string[] {
  const { leftOut = 0, snapshot } = options;
  const category = categoryName(board, options);
  const { entries, tasks } = board;
  const ranked = entries.filter(({ rank }) => rank !== null);
  const drawn = ranked.filter(({ low }) => low !== null);
  const wilson = drawn.filter(({ intervalMethod }) => intervalMethod === "wilson");
  const disputed = entries.filter((row) => claimOf(row, board)?.differs);
  const missing = new Set(ranked.flatMap(({ low, intervalNote }) => (low === null && intervalNote) || []));
  return [
    wilson.length < drawn.length && `Intervals: ${levelName(board)}, ${methodName(board)}.`,
    wilson.length > 0 && `† Wilson's ${levelName(board)} interval for a pass rate over tasks (approximate).`,
    drawn.some(({ rough }) => rough) && `With only ${tasks.length} tasks, the intervals are rough.`,
    ...[...missing].map(
      (note) =>
        `Where a row has no interval: ${note.charAt(0).toLowerCase()}${note.slice(1).replace(", so there is no interval", "")}`,
    ),
    leftOut > 0 &&
      `A filter leaves out ${counted(leftOut, "entry", "entries")}; ranks are on the whole board.`,
    withdrawalNote(board),
    category !== undefined && `${category}: ${statName(board)} on that category's tasks alone.`,
    ...gradingNotes(board),
    budgetNote(entries),
    ...provenanceNotes(entries),
    disputed.length > 0 &&
      `For ${counted(disputed.length, "entry", "entries")}, the source's own total differs from what its results give.`,
    snapshot !== undefined && `Snapshot ${snapshot.id}, made on ${snapshot.createdAt.slice(0, 10)}.`,
  ].filter((note) => note !== false);
}

/** A row's interval, marked where it is not of the board's own method. */
export const markedBounds = (row: BoardEntry, unit: Unit) =>
  formatBounds(row, unit) + (row.intervalMethod === "wilson" ? "†" : "");
