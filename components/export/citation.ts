import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { boardTitle } from "@/lib/exports/wording";
import { viewQuery } from "./snippets";

const credit = (board: Board) => `Assay, “${boardTitle(board)}”, edition ${board.benchmark.edition}`;

export const snapshotCitation = (board: Board, createdAt: string, url: string) =>
  `${credit(board)}, snapshot of ${createdAt.slice(0, 10)}. ${url}`;

/** A live board's credit line. It has no date, as the page is cached. */
export function citationOf(origin: string, { slug, about }: BenchmarkView, board: Board): string {
  const reported = board.entries.some(({ provenance }) => provenance === "reported");
  const sources = reported ? about.sources.map(({ label }) => label).join("; ") : "";
  return [
    `${credit(board)}.`,
    sources && `With figures from: ${sources}.`,
    `${origin}/benchmarks/${slug}?${viewQuery(board)}`,
  ]
    .filter(Boolean)
    .join(" ");
}
