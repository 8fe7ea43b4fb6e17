import type { Board } from "@/lib/contracts/api/boards";

type View = Pick<Board, "benchmark" | "stat" | "interval" | "track">;

/** Spelled out in full, so that a copied address keeps its meaning if the benchmark's defaults change. */
export const viewQuery = ({ stat, interval, track }: View) =>
  new URLSearchParams({ stat, interval: interval.method, ...(track !== null && { track }) });

/** The leader's badge, or an entry's. */
export function badgeMarkdown(origin: string, board: View, entryId?: string): string {
  const { slug, name } = board.benchmark;
  const view = viewQuery(board);
  const image = `${origin}/api/v1/benchmarks/${slug}/badge.svg?${view}${entryId ? `&entry=${entryId}` : ""}`;
  return `[![${name.replace(/[\\[\]<>`*_&]/g, "\\$&")}](${image})](${origin}/benchmarks/${slug}?${view})`;
}

/** In pixels: a frame cannot size itself, and one that is too short hides the caveats under its rows. */
const frameHeight = (rows: number) => 220 + 46 * Math.min(rows, 10);

export function embedHtml(origin: string, { benchmark }: View, query: URLSearchParams, rows: number): string {
  const title = benchmark.name.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<iframe src="${origin}/embed/${benchmark.slug}?${query}" title="${title} leaderboard" width="100%" height="${frameHeight(rows)}" style="border: 0" loading="lazy"></iframe>`;
}
