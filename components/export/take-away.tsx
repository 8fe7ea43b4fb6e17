"use client";

import type { Board } from "@/lib/contracts/api/boards";
import { useBoardFilter } from "../board/use-board-filter";
import { Link } from "../ui/link";
import { Snippet } from "../ui/snippet";
import { DownloadLinks } from "./download-links";
import { badgeMarkdown, embedHtml, viewQuery } from "./snippets";

interface Props {
  board: Omit<Board, "entries">;
  /** The portal's public address. */
  origin: string;
  citation: string;
  /** How many the board has. */
  rows: number;
}

export function TakeAway({ board, origin, citation, rows }: Props) {
  const filter = useBoardFilter();
  const view = viewQuery(board);
  const filtered = new URLSearchParams(view);
  for (const [name, value] of Object.entries(filter)) if (value) filtered.set(name, value);
  const { slug } = board.benchmark;

  return (
    <div className="card divide-y divide-line">
      <div className="grid grid-cols-1 gap-x-10 gap-y-5 p-4 text-sm text-muted sm:p-5 md:grid-cols-[3fr_2fr]">
        <div className="min-w-0 space-y-2">
          <Snippet label="Citation">{citation}</Snippet>
          <p>
            The board moves as results arrive, so add the day that you read it.{" "}
            <Link href={`/benchmarks/${slug}/snapshots?${view}`} className="link">
              Cite a snapshot
            </Link>{" "}
            for an address that never changes.
          </p>
        </div>
        <div className="space-y-3">
          <DownloadLinks
            name={slug}
            address={(extension) => `/api/v1/benchmarks/${slug}/leaderboard${extension}?${filtered}`}
          />
          <p>
            Each holds all the rows that match, in their order: CSV for a spreadsheet, JSON for a program,
            LaTeX for a paper’s table and SVG for a chart.
          </p>
        </div>
      </div>
      <details className="px-4 py-3 sm:px-5">
        <summary className="text-sm font-medium">Show this board on another site</summary>
        <div className="mt-3 grid gap-4 md:grid-cols-2">
          <div className="min-w-0 space-y-2">
            <Snippet label="Badge, in Markdown">{badgeMarkdown(origin, board)}</Snippet>
            <img src={`/api/v1/benchmarks/${slug}/badge.svg?${view}`} alt="The badge" loading="lazy" />
          </div>
          <div className="min-w-0 space-y-2">
            <Snippet label="Board, in HTML">{embedHtml(origin, board, filtered, rows)}</Snippet>
            <a href={`/embed/${slug}?${filtered}`} className="link text-sm">
              Preview the embedded board
            </a>
          </div>
        </div>
      </details>
    </div>
  );
}
