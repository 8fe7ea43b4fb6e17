import type { Board } from "@/lib/contracts/api/boards";
import { boardTitle, provenanceNotes } from "@/lib/exports/wording";
import { viewQuery } from "./snippets";

/** A live board's credit line. It has no date, as the page is cached. */
export const citationOf = (origin: string, board: Board) =>
  [
    `Assay, “${boardTitle(board)}”, edition ${board.benchmark.edition}.`,
    ...provenanceNotes(board.entries),
    `${origin}/benchmarks/${board.benchmark.slug}?${viewQuery(board)}`,
  ].join(" ");
