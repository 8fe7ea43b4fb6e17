import { formatTick, positionOf } from "@/lib/boards/axis";
import { categoryFigure } from "@/lib/boards/filter";
import { formatScore, NONE } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { EmbedQuery } from "@/lib/contracts/api/exports";
import { EMBED_STYLE } from "./embed-style";
import { markup, type Markup } from "./markup";
import { axisOf, marksOf, strokeAttributes } from "./plot";
import {
  boardTitle,
  categoryName,
  caveats,
  detailsOn,
  levelName,
  lineName,
  markedBounds,
  provenanceName,
  statName,
} from "./wording";

const colours = { ink: "var(--ink)", muted: "var(--muted)", accent: "var(--accent)", paper: "var(--paper)" };

/** The portal's other pages refuse to be framed, so every link opens outside. */
export const embeddedPage = (title: string, body: Markup, theme?: string) =>
  markup`<!doctype html>
<html lang="en"${theme && markup` data-theme="${theme}"`}>
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex">
<base target="_blank"><title>${title}</title><style>${EMBED_STYLE}</style></head>
<body><main>${body}</main></body>
</html>
`.text;

function plotOf(board: Board) {
  const axis = axisOf(board);
  const x = (value: number) => positionOf(axis, value);
  const lines = board.baselines.map(
    (line) =>
      markup`<line x1="${x(line.score)}" x2="${x(line.score)}" y2="100%" ${strokeAttributes(line, board, colours)}/>`,
  );
  const ticks = axis.ticks
    .filter((_, index) => axis.ticks.length <= 5 || index % 2 === 0)
    .map(
      (value) =>
        markup`<text x="${x(value)}" y="70%" text-anchor="middle" fill="currentColor" font-size="11">${formatTick(axis, value, board.unit)}</text>`,
    );
  return {
    head: markup`<td class="plot"><svg aria-hidden="true">${ticks}</svg></td>`,
    cell: (row: BoardEntry) =>
      markup`<td class="plot"><svg aria-hidden="true">${lines}<svg y="50%" overflow="visible">${marksOf(row, board, { x, y: 0, colours })}</svg></svg></td>`,
  };
}

/** A compact board for another site's frame: one document, with no script and nothing more to fetch. */
export function boardEmbed(whole: Board, { limit, theme, ...query }: EmbedQuery, leftOut = 0): string {
  const board = { ...whole, entries: whole.entries.slice(0, limit) };
  const { unit, entries } = board;
  const category = categoryName(whole, query);
  const given = Object.entries(query).filter((pair): pair is [string, string] => pair[1] !== undefined);
  const page = `/benchmarks/${board.benchmark.slug}?${new URLSearchParams(given)}`;
  const view = new URLSearchParams({ stat: board.stat, interval: board.interval.method });
  const details = detailsOn(whole);
  const plot = plotOf(board);
  const hasMean = board.stat !== "mean";

  const rows = entries.map(
    (row) => markup`<tr><td>${row.rank ?? NONE}</td>
<th scope="row" class="entry"><a href="/entries/${row.id}?${String(view)}">${row.entry}</a>
<small>${[...details(row), provenanceName(row)].join(" · ")}</small>
${row.unranked !== null && markup`<small>Unranked: ${row.unranked}</small>`}</th>${plot.cell(row)}
<td><b>${formatScore(row.score, unit)}</b>${row.low !== null && markup`<small>${markedBounds(row, unit)}</small>`}</td>
${hasMean && markup`<td>${formatScore(row.mean, unit)}</td>`}
${category !== undefined && markup`<td>${formatScore(categoryFigure(row, category)?.score ?? null, unit)}</td>`}</tr>\n`,
  );
  const table = markup`<table><thead><tr><th scope="col">Rank</th><th scope="col" class="entry">Entry</th>${plot.head}
<th scope="col">${statName(board)}<small>${levelName(board)} interval</small></th>${hasMean && markup`<th scope="col">Mean</th>`}
${category !== undefined && markup`<th scope="col" class="category">${category}</th>`}</tr></thead>
<tbody>${rows}</tbody></table>`;
  const keys = board.baselines.map(
    (line) =>
      markup`<li><svg aria-hidden="true" width="24" height="8"><line x2="20" y1="4" y2="4" ${strokeAttributes(line, board, colours)}/></svg>${lineName(line)} ${formatScore(line.score, unit)}</li>`,
  );
  if (hasMean && entries.some(({ score }) => score !== null))
    keys.unshift(
      markup`<li class="drawn"><svg aria-hidden="true" width="12" height="8"><circle cx="4" cy="4" r="3.2" fill="none" stroke="${colours.accent}" stroke-width="1.3"/></svg>Mean</li>`,
    );
  const cut =
    entries.length < whole.entries.length &&
    `The first ${entries.length} of ${whole.entries.length} entries. `;

  return embeddedPage(
    boardTitle(board),
    markup`<h1><a href="${page}">${boardTitle(board)}</a></h1>
${entries.length > 0 ? table : markup`<p>No entries to show.</p>`}
${keys.length > 0 && markup`<ul>${keys}</ul>`}
<p>${cut}${caveats(board, { category, leftOut }).join(" ")} <a href="${page}">See the whole board on Assay</a></p>`,
    theme,
  );
}
