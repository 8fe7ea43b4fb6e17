import type { Board } from "@/lib/contracts/api/boards";
import { latexText } from "./latex-text";
import { statName } from "./wording";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

export function snapshotBibtex(
  { id, url, createdAt }: { id: string; url: string; createdAt: string },
  board: Pick<Board, "benchmark" | "stat" | "track">,
): string {
  const { benchmark, track } = board;
  const view = [statName(board), ...(track === null ? [] : [`track ${track}`])].join(", ");
  const title = latexText(`${benchmark.name} leaderboard (${view})`);
  const day = createdAt.slice(0, 10);
  return [
    `@misc{assay-${benchmark.slug.replaceAll("_", "-")}-${id.slice(0, 8)},`,
    `  title = {{${title}}},`,
    "  author = {{Assay}},",
    `  year = {${day.slice(0, 4)}},`,
    `  month = ${MONTHS[Number(day.slice(5, 7)) - 1]},`,
    `  howpublished = {\\url{${url}}},`,
    `  note = {Snapshot ${id} of edition ${benchmark.edition}, made on ${day}},`,
    "}",
  ].join("\n");
}
