import { axisOver, formatTick, positionOf, type Axis } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import type { Unit } from "@/lib/contracts/published";
import { shorten, textWidth } from "@/lib/exports/text-width";
import type { DrawnLine } from "./scale";
import { ACCENT, CARD, EDGE, GRID, HALO, HUMAN, INK, MUTED, strokeOf } from "./symbols";

interface Dot {
  label: string;
  href?: string;
  score: number;
  low?: number | null;
  high?: number | null;
  human?: boolean;
}

interface Facet {
  title: string;
  dots: Dot[];
  lines: DrawnLine[];
}

interface Props {
  facets: Facet[];
  /** Names the axis that the facets share. */
  label: string;
  unit: Unit;
  /** A value that the axis must reach, and that is ruled. */
  origin?: number | undefined;
  format?: (value: number, unit: Unit) => string;
}

const ROW = 42;
const KEY = 16;
/** The width of a facet on a phone. */
const ROOM = 305;
/** A tick on each row's track, and nothing behind its name. */
const RULED = { stroke: EDGE, strokeOpacity: 0.5, strokeDasharray: `0 22 8 ${ROW - 30}` };
const ORIGIN = { stroke: INK, strokeDasharray: `0 17 21 ${ROW - 38}` };
const COLUMNS = ["", "", "md:grid-cols-2", "md:grid-cols-2 lg:grid-cols-3"];

/** Scores with their intervals, in small charts on one scale. It is drawn on the server and fits any width. */
export function DotPlot({ facets, ...scale }: Props) {
  const axis = axisOver([
    scale.origin ?? null,
    ...facets.flatMap(({ dots, lines }) => [
      ...dots.flatMap(({ score, low = null, high = null }) => [score, low, high]),
      ...lines.map(({ score }) => score),
    ]),
  ]);
  const among = facets.flatMap(({ lines }) => lines);
  const columns = facets.length === 4 ? 2 : Math.min(facets.length, 3);
  // Every facet leaves the same room for its lines' names, so that rows stay level.
  const top = 28 + Math.max(...facets.map(({ lines }) => lines.length)) * KEY;
  return (
    <div data-columns={columns} className={`grid grid-cols-1 gap-x-12 gap-y-7 px-5 py-4 ${COLUMNS[columns]}`}>
      {facets.map((facet, index) => (
        <FacetChart key={index} {...facet} {...scale} axis={axis} top={top} among={among} />
      ))}
    </div>
  );
}

function FacetChart(props: Facet & Omit<Props, "facets"> & { axis: Axis; top: number; among: DrawnLine[] }) {
  const { title, dots, lines, label, unit, origin, axis, top, among, format = formatScore } = props;
  const x = (value: number) => positionOf(axis, value);
  const bottom = top + dots.length * ROW - 4;
  return (
    <svg role="group" aria-label={title} width="100%" height={bottom + 36} className="overflow-visible">
      <text y={14} fontSize={13} fontWeight={600} fill={INK}>
        {shorten(title, 14, ROOM)}
      </text>
      {axis.ticks.map((tick) => (
        <g key={tick} aria-hidden>
          <line x1={x(tick)} x2={x(tick)} y1={top} y2={bottom} {...(tick === origin ? ORIGIN : RULED)} />
          <text x={x(tick)} y={bottom + 14} textAnchor="middle" fontSize={11} fill={MUTED}>
            {formatTick(axis, tick, unit)}
          </text>
        </g>
      ))}
      <text x="50%" y={bottom + 31} textAnchor="middle" fontSize={11} fill={MUTED}>
        {label}
      </text>
      {lines.map((line, index) => (
        <g key={line.id}>
          <line x2={16} y1={29 + index * KEY} y2={29 + index * KEY} {...strokeOf(line, among)} />
          <text x={22} y={33 + index * KEY} fontSize={11} fill={MUTED}>
            {`${shorten(line.label, 11, ROOM - 60)} ${format(line.score, unit)}`}
          </text>
        </g>
      ))}
      {dots.map(({ label, href, score, low = null, high = null, human }, index) => {
        const colour = human ? HUMAN : ACCENT;
        const name = (
          <text y={14} fontSize={12} fill={INK} {...HALO}>
            {shorten(label, 12, ROOM - 8 - textWidth(format(score, unit), 12))}
          </text>
        );
        return (
          <g key={index} transform={`translate(0 ${top + index * ROW})`}>
            {href ? (
              <a href={href} className="hover:underline">
                {name}
              </a>
            ) : (
              name
            )}
            <text x="100%" y={14} textAnchor="end" fontSize={12} fontWeight={600} fill={INK} {...HALO}>
              {format(score, unit)}
            </text>
            <line x2="100%" y1={26} y2={26} stroke={GRID} />
            {lines.map((line) => (
              <line
                key={line.id}
                x1={x(line.score)}
                x2={x(line.score)}
                y1={17}
                y2={38}
                {...strokeOf(line, among)}
              />
            ))}
            {low !== null && high !== null && (
              <g stroke={colour} strokeWidth={2}>
                <line x1={x(low)} x2={x(high)} y1={26} y2={26} strokeWidth={8} opacity={0.14} />
                <line x1={x(low)} x2={x(high)} y1={26} y2={26} />
                <line x1={x(low)} x2={x(low)} y1={22} y2={30} />
                <line x1={x(high)} x2={x(high)} y1={22} y2={30} />
              </g>
            )}
            <circle cx={x(score)} cy={26} r={5} fill={colour} stroke={CARD} strokeWidth={1.5} />
          </g>
        );
      })}
    </svg>
  );
}
