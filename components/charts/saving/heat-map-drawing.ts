import { at, COLOURS, element, labelWidth, type Drawing } from "./elements";

const ROW = 26;
const MIN_CELL = 58;
const SLANT = Math.SQRT1_2;

const textOf = (cell: HTMLElement) => (cell.firstElementChild ?? cell).textContent;

/** Drawn from the table itself, so that the page need not carry its values twice. */
export function drawHeatMap(table: HTMLTableElement): Drawing {
  const [head = [], ...rows] = [...table.rows].map((row) => [...row.cells]);
  const names = head.slice(1).map(textOf);
  const left = Math.max(...rows.map((cells) => labelWidth(textOf(cells[0]!)))) + 12;
  const longest = Math.max(...names.map((name) => labelWidth(name)));
  const upright = (longest + 12) * names.length <= 900 || longest + 12 <= MIN_CELL;
  const values = rows.flatMap((cells) => cells.slice(1).map((cell) => labelWidth(cell.textContent) + 12));
  const cell = Math.max(MIN_CELL, ...values, upright ? longest + 12 : 0);
  const top = upright ? 22 : Math.ceil(longest * SLANT) + 16;
  const middle = (column: number) => left + (column + 0.5) * cell;

  const heads = names.map((name, column) =>
    at(
      middle(column),
      top - 8,
      element("text", upright ? { "text-anchor": "middle" } : { transform: "rotate(-45)" }, name),
    ),
  );
  const lines = rows.map(([name, ...cells], row) =>
    at(
      0,
      top + row * ROW,
      element("text", { y: 17 }, textOf(name!)),
      ...cells.flatMap(({ dataset: { heat }, textContent }, column) => [
        element("rect", {
          x: left + column * cell + 1,
          y: 1,
          width: cell - 2,
          height: ROW - 2,
          ...(heat === undefined
            ? { fill: "none", stroke: COLOURS.line }
            : { fill: COLOURS.accent, "fill-opacity": Number(heat) / 100 }),
        }),
        element("text", { x: middle(column), y: 17, "text-anchor": "middle" }, textContent),
      ]),
    ),
  );
  return {
    element: at(0, 0, ...heads, ...lines),
    width: Math.ceil(left + names.length * cell + (upright ? 0 : Math.max(0, longest * SLANT - cell / 2))),
    height: top + rows.length * ROW,
  };
}
