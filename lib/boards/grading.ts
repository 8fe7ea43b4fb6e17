import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { BoardData, DataEntry } from "@/lib/contracts/board-data";
import { reviewOf } from "./review";

export type RowGrading = Pick<BoardEntry, "judges" | "unaudited" | "substitutes" | "review">;

const MOST_NAMED = 7;

const distinct = (names: readonly string[]) => [...new Set(names)];

export function listed(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMED);
  const last = names.length > shown.length ? `${names.length - shown.length} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : (last ?? "");
}

/** `here` are those that judge the runs made on this portal. An import does not say who judged it. */
export function judgesFor(
  provenance: DataEntry["provenance"],
  here: string[],
  { judge }: BoardData["about"],
): BoardEntry["judges"] {
  if (provenance === "runner") return here.length > 0 ? here : null;
  if (provenance === "reported" && judge !== undefined) return [judge];
  return here.length > 0 || judge !== undefined ? [] : null;
}

/** Gives what a reader should know of how an entry was graded. */
export function gradingOf({ tasks, about }: Pick<BoardData, "tasks" | "about">) {
  const here = distinct(tasks.flatMap(({ judges = [] }) => judges));
  const trustsLogs = tasks.some(({ trustsLogs }) => trustsLogs);

  return (entry: DataEntry): RowGrading => {
    const swaps = entry.runs
      .filter(({ substitutes }) => substitutes)
      .flatMap(({ substitutes }) => substitutes!);
    const judges = judgesFor(entry.provenance, here, about);
    // A published row with only a panel's figures never met the judge of the score.
    const unscored = entry.outside?.reported?.stats.length === 0;
    const review = reviewOf(entry.runs);
    return {
      review,
      judges: judges && unscored ? [] : judges,
      unaudited: trustsLogs && entry.provenance !== "reported" && !review?.audited,
      substitutes: [...new Map(swaps.map((swap) => [JSON.stringify(swap), swap])).values()],
    };
  };
}

/** Completes "judged by". */
export const judgeNames = (judges: readonly string[]) =>
  judges.length > 0 ? listed(judges) : "a model that is not stated";

interface Graded {
  /** An older portal's replies lack both keys. */
  tasks: Partial<Pick<Board["tasks"][number], "judges" | "trustsLogs">>[];
  entries?: BoardEntry[];
}

const onTasks = (some: readonly unknown[], all: readonly unknown[]) =>
  some.length > 0 && some.length < all.length ? ` on ${some.length} of the ${all.length} tasks` : "";

/** Null where no model judges. */
function judgedNote({ tasks, entries = [] }: Graded): string | null {
  const judged = tasks.filter(({ judges }) => judges?.length);
  const elsewhere = entries.filter(({ provenance, judges }) => provenance !== "runner" && judges);
  const here = distinct(judged.flatMap(({ judges }) => judges ?? []));
  const published = distinct(elsewhere.flatMap(({ judges }) => judges ?? []));
  const groups = [
    here.length > 0 && { names: here, whose: "agents run here" },
    published.length > 0 && { names: published, whose: "published rows" },
    elsewhere.some(({ provenance }) => provenance === "self-reported") && {
      names: [],
      whose: "imported rows",
    },
  ].filter((group) => group !== false);

  const lead = `Scores${onTasks(judged, tasks)} are model judgments`;
  if (groups.length < 2) return groups[0] ? `${lead}, by ${judgeNames(groups[0].names)}.` : null;
  const each = groups.map(({ names, whose }) => `by ${judgeNames(names)} for ${whose}`);
  return `${lead}: ${each.join("; ")}. Judges differ in severity.`;
}

function unauditedNote({ tasks, entries = [] }: Graded): string | null {
  const trusting = tasks.filter(({ trustsLogs }) => trustsLogs);
  if (trusting.length === 0) return null;
  const unless = entries.some(({ review }) => review?.audited) ? " unless marked audited" : "";
  return `Scores${onTasks(trusting, tasks)} only add up the agent's own logs, and are unaudited${unless}.`;
}

export const gradingNotes = (board: Graded) =>
  [judgedNote(board), unauditedNote(board)].filter((note) => note !== null);

export const describeSubstitutes = (substitutes: BoardEntry["substitutes"]) =>
  listed(substitutes.map(({ wanted, used }) => `${used} in place of ${wanted}`));

/** A snapshot's board may be from before boards said how they were graded, or kept a ledger. */
export function withGradingKeys(board: Board): Board {
  const row = { judges: null, unaudited: false, substitutes: [], review: null, ledger: null, cutoff: null };
  return {
    ...board,
    entries: board.entries.map((given) => ({ ...row, ...given })),
  };
}
