"use client";

import { useSearchParams } from "next/navigation";
import { useSyncExternalStore } from "react";
import type { Board, BoardFilter } from "@/lib/contracts/api/boards";
import { Link } from "../ui/link";
import { Snippet } from "../ui/snippet";
import { DownloadLinks } from "./download-links";
import { badgeMarkdown, embedHtml, viewQuery } from "./snippets";

const FILTERS = ["q", "provenance", "model", "category", "sort", "order"] satisfies (keyof BoardFilter)[];

const never = () => () => {};

interface Props {
  board: Omit<Board, "entries">;
  /** The portal's public address. Without it, the snippets wait for a script to tell the page's own. */
  origin?: string;
}

export function TakeAway({ board, origin: given }: Props) {
  const origin = useSyncExternalStore(
    never,
    () => given ?? location.origin,
    () => given,
  );
  const search = useSearchParams();
  const view = viewQuery(board);
  const filtered = new URLSearchParams(view);
  for (const name of FILTERS) if (search.get(name)) filtered.set(name, search.get(name)!);
  const { slug } = board.benchmark;

  return (
    <div className="card divide-y divide-line">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-3 px-4 py-3">
        <DownloadLinks
          name={slug}
          address={(extension) => `/api/v1/benchmarks/${slug}/leaderboard${extension}?${filtered}`}
        />
        <p className="text-sm text-muted">The rows shown above, in their order.</p>
        <Link href={`/benchmarks/${slug}/snapshots?${view}`} className="link text-sm sm:ml-auto">
          Cite a snapshot
        </Link>
      </div>
      {origin && (
        <details className="px-4 py-3">
          <summary className="text-sm font-medium">Show this board on another site</summary>
          <div className="mt-3 grid gap-4 md:grid-cols-2">
            <div className="min-w-0 space-y-2">
              <Snippet label="Badge, in Markdown">{badgeMarkdown(origin, board)}</Snippet>
              <img src={`/api/v1/benchmarks/${slug}/badge.svg?${view}`} alt="The badge" loading="lazy" />
            </div>
            <div className="min-w-0 space-y-2">
              <Snippet label="Board, in HTML">{embedHtml(origin, board, filtered)}</Snippet>
              <a href={`/embed/${slug}?${filtered}`} className="link text-sm">
                Preview the embedded board
              </a>
            </div>
          </div>
        </details>
      )}
    </div>
  );
}
