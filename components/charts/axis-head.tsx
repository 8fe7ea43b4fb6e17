import { formatTick, positionOf, shareOf } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import { nameLine } from "../board/view";
import { lineStyle, type Scale } from "./scale";

const LABEL_HEIGHT = 15;
const TICKS_HEIGHT = 22;
const LONGEST_NAME = 20;

function clipName(name: string): string {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
}

/** Each line's label has a level of its own, and the highest score's is on top, so that none overlap. */
export function AxisHead({ axis, lines, unit }: Scale) {
  const levels = lines.toSorted((a, b) => b.score - a.score);
  const height = levels.length * LABEL_HEIGHT + TICKS_HEIGHT;
  const label = levels.map((line) => `${clipName(nameLine(line))} ${formatScore(line.score, unit)}`);
  return (
    <svg
      role="img"
      aria-label={[
        `Axis from ${formatTick(axis, axis.min, unit)} to ${formatTick(axis, axis.max, unit)}`,
        ...label,
      ].join(". ")}
      width="100%"
      height={height}
      className="overflow-visible text-[0.6875rem] font-normal"
    >
      {levels.map((line, level) => {
        const x = positionOf(axis, line.score);
        const leftwards = shareOf(axis, line.score) > (level === 0 ? 0.5 : 0.3);
        return (
          <g key={line.id}>
            <line
              x1={x}
              x2={x}
              y1={level * LABEL_HEIGHT + 1}
              y2={height - TICKS_HEIGHT + 2}
              {...lineStyle(line)}
            />
            <text
              x={x}
              dx={leftwards ? -5 : 5}
              y={level * LABEL_HEIGHT + 10}
              textAnchor={leftwards ? "end" : "start"}
              strokeWidth={4}
              paintOrder="stroke"
              className={`stroke-card ${line.kind === "baseline" ? "fill-muted" : line.human ? "fill-human font-semibold" : "fill-ink font-medium"}`}
            >
              {label[level]}
            </text>
          </g>
        );
      })}
      {axis.ticks.map((tick) => {
        const x = positionOf(axis, tick);
        return (
          <g key={tick}>
            <line x1={x} x2={x} y1={height - 4} y2={height} className="stroke-edge" />
            <text x={x} y={height - 8} textAnchor="middle" className="fill-muted">
              {formatTick(axis, tick, unit)}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
