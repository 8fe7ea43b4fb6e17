import { formatScore } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { markup } from "./markup";
import { LIGHT } from "./palette";
import { shorten, textWidth } from "./text-width";
import { provenanceName, statName } from "./wording";

const [SIZE, PADDING, MAX_NAME] = [11, 7, 190];
const [DARK, ACCENT, GREY] = ["#30353b", LIGHT.accent, "#666c75"];

function standing(board: Board, row: BoardEntry): string {
  const stat = statName(board);
  if (row.rank === null) return `unranked for ${stat}`;
  if (!row.hasResult) return "no valid result";
  const ranked = board.entries.filter(({ rank }) => rank !== null);
  const tied = ranked.filter(({ rank }) => rank === row.rank).length > 1;
  const mean = board.stat.startsWith("best@") ? ` (mean ${formatScore(row.mean, board.unit)})` : "";
  const field = `${ranked.length}${ranked.length < board.entries.length ? " ranked" : ""}`;
  return `${tied ? "tied " : ""}#${row.rank} of ${field} · ${stat} ${formatScore(row.score, board.unit)}${mean}`;
}

const marksOf = (row: BoardEntry) =>
  [
    row.people && "people",
    provenanceName(row),
    row.judges && "model-judged",
    row.unaudited && "unaudited",
    row.review?.audited && "audited",
    row.cutoff?.laterThan.length && "trained after a task's paper",
    row.substitutes.length > 0 && "substitute image",
  ].filter(Boolean);

/** `board` is unfiltered, as the rank is. The badge names the entry, so that nobody else can wear it. */
export function badgeSvg(board: Board, row: BoardEntry | undefined): string {
  const name = (text: string) => shorten(text, SIZE, MAX_NAME);
  const label = name(board.benchmark.name) + (board.track === null ? "" : `, ${name(board.track)}`);
  const parts: [string, string][] = row
    ? [
        [label, DARK],
        [`${name(row.entry)} · ${standing(board, row)}`, row.rank !== null && row.hasResult ? ACCENT : GREY],
        [marksOf(row).join(", "), GREY],
      ]
    : [
        [label, DARK],
        [`no entry ranked for ${statName(board)}`, GREY],
      ];

  let width = 0;
  const drawn = parts.map(([text, colour]) => {
    const [left, length] = [width, Math.ceil(textWidth(text, SIZE))];
    width += length + 2 * PADDING;
    // `textLength` fits the text to its box in whichever font the reader has.
    return markup`<rect x="${left}" width="${width - left}" height="20" fill="${colour}"/><text x="${left + PADDING}" y="14" textLength="${length}" lengthAdjust="spacingAndGlyphs">${text}</text>`;
  });
  const title = parts.map(([text]) => text).join(": ");
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" aria-label="${title}"><title>${title}</title><clipPath id="round"><rect width="${width}" height="20" rx="3"/></clipPath><g clip-path="url(#round)" fill="#ffffff" font-family="Helvetica, Arial, sans-serif" font-size="${SIZE}">${drawn}</g></svg>\n`
    .text;
}
