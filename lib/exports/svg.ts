import { formatTick, shareOf } from "@/lib/boards/axis";
import { formatScore, NONE } from "@/lib/boards/format";
import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import { figureColumns } from "./columns";
import { markup, type Markup } from "./markup";
import { LIGHT } from "./palette";
import { axisOf, marksOf, strokeAttributes } from "./plot";
import { shorten, textWidth, wrap } from "./text-width";
import {
  boardTitle,
  caveats,
  detailsOn,
  levelName,
  lineName,
  methodName,
  provenanceName,
  statName,
  type ExportOptions,
} from "./wording";

const colours = { ...LIGHT, paper: LIGHT.card };
const [MARGIN, TOP, ROW, PLOT, NAME_LEFT, MAX_NAME, LEADING] = [14, 62, 32, 300, 46, 290, 15];
const MAX_HEAD = 120;

const text = (x: number, y: number, content: string, style?: Markup) =>
  markup`<text x="${x}" y="${y}" ${style}>${content}</text>\n`;
const SMALL = markup`font-size="10" fill="${colours.muted}"`;
const END = markup`text-anchor="end"`;

const widest = (texts: string[], size: number) =>
  texts.reduce((most, each) => Math.max(most, textWidth(each, size)), 0);

function placedColumns(board: Board, options: ExportOptions, left: number) {
  return figureColumns(board, options).map(({ head: whole, cell }) => {
    const head = shorten(whole, 10, MAX_HEAD);
    left += widest([head, ...board.entries.map(cell)], 12) + 14;
    return { head, cell, right: left };
  });
}

/** Each key is drawn 24 wide, about the origin. */
function legendOf(board: Board, width: number) {
  const key = (figures: { score: number; low: number | null; high: number | null; mean: number | null }) =>
    marksOf(figures, board, { x: (value) => value, y: 0, colours })!;
  const [bar, ring, dot] = key({ score: 0, low: -12, high: 12, mean: 0 });
  const keys = [
    { mark: [bar, dot], label: `${statName(board)}, with its ${levelName(board)} interval` },
    ...(ring ? [{ mark: [ring], label: "Mean" }] : []),
    ...board.baselines.map((line) => ({
      mark: [markup`<line x1="-12" x2="12" ${strokeAttributes(line, board, colours)}/>`],
      label: `${shorten(lineName(line), 11, width - 160)}: ${formatScore(line.score, board.unit)}`,
    })),
  ];
  let [x, y] = [MARGIN, 0];
  const drawn = keys.map(({ mark, label }) => {
    const room = 30 + textWidth(label, 11);
    if (x > MARGIN && x + room > width - MARGIN) [x, y] = [MARGIN, y + LEADING + 2];
    const placed = markup`<g transform="translate(${x + 12} ${y})">${mark}${text(18, 4, label)}</g>`;
    x += room + 18;
    return placed;
  });
  return { drawn, height: y + LEADING };
}

/** A figure for a paper: each row's score and interval on one axis, against the board's lines. */
export function boardSvg(board: Board, options: ExportOptions = {}): string {
  const { entries } = board;
  const details = detailsOn(board);
  const subtitle = (row: BoardEntry) => [...details(row), provenanceName(row)].join(" · ");
  const names = entries.map(({ entry }) => entry);
  const nameWidth = Math.min(Math.max(widest(names, 12), widest(entries.map(subtitle), 10), 90), MAX_NAME);
  const left = NAME_LEFT + nameWidth + 18;
  const columns = placedColumns(board, options, left + PLOT + 6);
  const width = Math.ceil(columns.at(-1)!.right + MARGIN);
  const bottom = TOP + ROW * Math.max(entries.length, 1);
  const axis = axisOf(board);
  const x = (value: number) => left + PLOT * shareOf(axis, value);
  const legend = legendOf(board, width);
  const notes = wrap(caveats(board, options).join(" "), 10, width - 2 * MARGIN);
  const notesTop = bottom + 46 + legend.height;
  const height = Math.ceil(notesTop + notes.length * 13);

  const rows = entries.map((row, index) => {
    const y = TOP + ROW * (index + 0.5);
    return markup`<g><title>${row.entry}</title>\n${[
      text(NAME_LEFT - 10, y + 4, String(row.rank ?? NONE), END),
      text(NAME_LEFT, y - 1, shorten(row.entry, 12, nameWidth)),
      text(NAME_LEFT, y + 11, shorten(subtitle(row), 10, nameWidth), SMALL),
      marksOf(row, board, { x, y, colours }),
      row.unranked !== null && [
        markup`<rect x="${left - 2}" y="${y - ROW / 2 - 0.5}" width="${PLOT + 4}" height="${ROW + 1}" fill="${colours.paper}"/>`,
        wrap(shorten(`Unranked: ${row.unranked}`, 10, 1.7 * PLOT), 10, PLOT).map((line, index, { length }) =>
          text(left, y + 10 + 12 * index - 6 * length, line, SMALL),
        ),
      ],
      columns.map(({ cell, right }) => text(right, y + 4, cell(row), END)),
    ]}</g>\n`;
  });
  const rule = (y: number) =>
    markup`<line x1="${MARGIN}" x2="${width - MARGIN}" y1="${y}" y2="${y}" stroke="${colours.muted}" stroke-width="0.75"/>\n`;
  const upright = (value: number, stroke: Markup) =>
    markup`<line x1="${x(value)}" x2="${x(value)}" y1="${TOP}" y2="${bottom}" ${stroke}/>\n`;
  const description = [
    `Each entry's ${statName(board)} and ${levelName(board)} interval (${methodName(board)}), on one axis.`,
    ...entries.slice(0, 3).map((row) => `${row.entry}: ${formatScore(row.score, board.unit)}.`),
    ...board.baselines.map((line) => `${lineName(line)}: ${formatScore(line.score, board.unit)}.`),
  ].join(" ");

  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="${colours.ink}">
<title>${boardTitle(board)}</title>
<desc>${description}</desc>
<rect width="${width}" height="${height}" fill="${colours.paper}"/>
${[
  text(
    MARGIN,
    26,
    shorten(boardTitle(board), 15, width - 2 * MARGIN),
    markup`font-size="14" font-weight="bold"`,
  ),
  text(NAME_LEFT - 10, TOP - 8, "Rank", markup`${END} ${SMALL}`),
  text(NAME_LEFT, TOP - 8, "Entry", SMALL),
  columns.map(({ head, right }) => text(right, TOP - 8, head, markup`${END} ${SMALL}`)),
  axis.ticks.map((value) => [
    upright(value, markup`stroke="${LIGHT.line}" stroke-width="0.75"`),
    text(x(value), bottom + 14, formatTick(axis, value, board.unit), markup`text-anchor="middle" ${SMALL}`),
  ]),
  board.baselines.map((line) => upright(line.score, strokeAttributes(line, board, colours))),
  rows.length > 0 ? rows : text(NAME_LEFT, TOP + 20, "No entries", SMALL),
  [TOP, bottom].map(rule),
  markup`<g transform="translate(0 ${bottom + 36})" font-size="11">${legend.drawn}</g>\n`,
  notes.map((note, index) => text(MARGIN, notesTop + index * 13, note, SMALL)),
]}</svg>
`.text;
}
