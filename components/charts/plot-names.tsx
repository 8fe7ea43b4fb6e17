import { usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from "recharts";
import { formatScore } from "@/lib/boards/format";
import { shorten, textWidth } from "@/lib/exports/text-width";
import type { Plot } from "./plot";
import { HALO, INK, MUTED } from "./symbols";

interface Box {
  x: number;
  y: number;
  width: number;
}

type Spot = [x: number, y: number];

const HEIGHT = 13;
const SIZE = 11;

const collide = (a: Box, b: Box) =>
  Math.abs(a.y - b.y) < HEIGHT && a.x < b.x + b.width && b.x < a.x + a.width;

/** Names lines and points where they stand. One that finds no free place is left to the legend and the table. */
export function PlotNames({ series, lines, y: { unit } }: Plot) {
  const [area, toX, toY] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  if (!area || !toX || !toY) return null;
  const points = series
    .flatMap(({ points, join }) => points.map((point) => ({ ...point, joined: join !== undefined })))
    .map((p) => ({ ...p, x: toX(p.x)!, y: toY(p.y)! }));
  const taken: Box[] = points.map(({ x, y }) => ({ x: x - 5, y, width: 10 }));

  const place = (text: string, fill: string, spots: (width: number) => Spot[]) => {
    const width = textWidth(text, SIZE);
    const box = spots(width)
      .map(([x, y]) => ({ x, y, width }))
      .find(
        (box) =>
          box.x >= area.x &&
          box.x + width <= area.x + area.width &&
          !taken.some((other) => collide(box, other)),
      );
    if (box) taken.push(box);
    return box ? [{ ...box, text, fill }] : [];
  };

  const names = [
    ...lines.flatMap(({ label, score }) => {
      const y = toY(score)!;
      return place(`${shorten(label, SIZE, 170)} ${formatScore(score, unit)}`, MUTED, (width) =>
        [area.x + 6, area.x + area.width - width - 4, area.x + (area.width - width) / 2].flatMap(
          (x): Spot[] => [
            [x, y - 8],
            [x, y + 9],
          ],
        ),
      );
    }),
    ...points
      .filter(({ named }) => named)
      .flatMap(({ name, x, y, joined }) =>
        place(shorten(name, SIZE, 220), INK, (width) => {
          const [left, right] = [x - 8 - width, x + 8];
          const aslant: Spot[] = [
            [left, y - 10],
            [right, y - 10],
            [right, y + 11],
            [left, y + 11],
          ];
          // Level with a joined point, a name would lie on its line.
          return joined ? aslant : [[right, y], [left, y], ...aslant];
        }),
      ),
  ];
  return (
    <ZIndexLayer zIndex={2000}>
      <g fontSize={SIZE} pointerEvents="none">
        {names.map(({ x, y, text, fill }, index) => (
          <text key={index} x={x} y={y + 4} fill={fill} {...HALO}>
            {text}
          </text>
        ))}
      </g>
    </ZIndexLayer>
  );
}
