import { shorten, wrap } from "@/lib/exports/text-width";
import { at, COLOURS, copyOf, element, FONT, labelWidth, type Drawing } from "./elements";
import { drawHeatMap } from "./heat-map-drawing";

const MARGIN = 24;
const MIN_WIDTH = 560;
const FACET = { width: 340, across: 40, down: 20 };

function drawFacets(grid: HTMLElement): Drawing {
  const columns = Number(grid.dataset.columns);
  const width = columns === 1 ? MIN_WIDTH : FACET.width;
  const facets = [...grid.querySelectorAll(":scope > svg")];
  const height = Math.max(...facets.map((facet) => Number(facet.getAttribute("height")))) + FACET.down;
  const placed = facets.map((facet, index) =>
    at(
      (index % columns) * (width + FACET.across),
      Math.floor(index / columns) * height,
      ...copyOf(facet, width),
    ),
  );
  return {
    element: at(0, 0, ...placed),
    width: columns * (width + FACET.across) - FACET.across,
    height: Math.ceil(facets.length / columns) * height - FACET.down,
  };
}

function drawChart(figure: HTMLElement): Drawing | null {
  const table = figure.querySelector("table");
  if (table) return drawHeatMap(table);
  const grid = figure.querySelector<HTMLElement>("[data-columns]");
  if (grid) return drawFacets(grid);
  const svg = figure.querySelector("svg.recharts-surface");
  if (!svg) return null;
  const { width, height } = svg.getBoundingClientRect();
  return { element: at(0, 0, ...copyOf(svg)), width: Math.ceil(width), height: Math.ceil(height) };
}

function paragraph(text: string, size: number, fill: string, width: number): Drawing {
  const height = Math.round(size * 1.4);
  const lines = wrap(text, size, width).map((line, index) =>
    element("text", { y: size + index * height }, line),
  );
  return {
    element: element("g", { "font-size": size, fill }, ...lines),
    width,
    height: lines.length * height,
  };
}

function drawLegend(figure: HTMLElement, width: number): Drawing {
  let [x, y] = [0, 0];
  const keys = [...figure.querySelectorAll("figcaption li")].map((key) => {
    const label = shorten(key.lastElementChild!.textContent, 12, width - 24);
    if (x > 0 && x + labelWidth(label) + 24 > width) [x, y] = [0, y + 20];
    const text = element("text", { x: 14, y: 4, fill: COLOURS.muted }, label);
    const placed = at(x + 9, y + 10, ...copyOf(key.firstElementChild!), text);
    x += labelWidth(label) + 40;
    return placed;
  });
  return { element: at(0, 0, ...keys), width, height: y + 20 };
}

/** False where the chart has not been drawn yet. */
export function saveFigure(figure: HTMLElement, { title, caption }: { title: string; caption: string }) {
  const chart = drawChart(figure);
  if (!chart) return false;
  const inner = Math.max(chart.width, MIN_WIDTH);
  const evidence = [
    ...figure.closest("section")!.querySelectorAll("[data-evidence]"),
    ...document.querySelectorAll("[data-credits]"),
  ];
  const parts = [
    paragraph(title, 17, COLOURS.ink, inner),
    paragraph(caption, 12, COLOURS.muted, inner),
    chart,
    drawLegend(figure, inner),
    ...evidence.map(({ textContent }) => paragraph(textContent, 10, COLOURS.muted, inner)),
    paragraph(
      `Drawn by Assay: ${location.origin}${location.pathname}${location.search}`,
      10,
      COLOURS.muted,
      inner,
    ),
  ];
  let y = MARGIN;
  const placed = parts.map((part) => {
    const top = y;
    y += Math.ceil(part.height) + 8;
    return at(MARGIN, top, part.element);
  });
  const [width, height] = [inner + 2 * MARGIN, y + MARGIN - 8];
  const svg = element(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "font-family": FONT,
      "font-size": 12,
      fill: COLOURS.ink,
    },
    element("title", {}, title),
    element("rect", { width, height, fill: COLOURS.card }),
    ...placed,
  );

  const name = `${location.pathname.split("/")[2]} ${title}`.toLowerCase().match(/[\p{L}\p{N}]+/gu)!;
  const link = document.createElement("a");
  link.download = `${name.join("-").slice(0, 100)}.svg`;
  link.href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  link.click();
  return true;
}
