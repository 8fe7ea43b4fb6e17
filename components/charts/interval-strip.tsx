import { positionOf } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import { TIE } from "@/lib/scoring/constants";
import { MEAN_MARK, SCORE_MARK } from "./marks";
import { lineStyle, type DrawnScore, type Scale } from "./scale";

/** One row's score, interval and mean, against the lines. It fills its parent. */
export function IntervalStrip({ row, scale: { axis, lines, unit } }: { row: DrawnScore; scale: Scale }) {
  const { score, low, high, mean } = row;
  const x = (value: number) => positionOf(axis, value);
  const bounded = low !== null && high !== null;
  const range = bounded ? `interval ${formatScore(low, unit)} to ${formatScore(high, unit)}` : "no interval";
  return (
    <svg
      role="img"
      aria-label={`Score ${formatScore(score, unit)}, ${range}`}
      className="size-full overflow-visible"
    >
      {axis.ticks.map((tick) => (
        <line key={tick} x1={x(tick)} x2={x(tick)} y2="100%" className="stroke-line/70" />
      ))}
      {lines.map((line) => (
        <line key={line.id} x1={x(line.score)} x2={x(line.score)} y2="100%" {...lineStyle(line)} />
      ))}
      <svg y="50%" className="overflow-visible">
        {bounded && (
          <g className="stroke-accent">
            <line x1={x(low)} x2={x(high)} strokeWidth="10" opacity="0.14" />
            <line x1={x(low)} x2={x(high)} strokeWidth="2" />
            <line x1={x(low)} x2={x(low)} y1="-5" y2="5" strokeWidth="2" />
            <line x1={x(high)} x2={x(high)} y1="-5" y2="5" strokeWidth="2" />
          </g>
        )}
        {mean !== null && Math.abs(mean - (score ?? Infinity)) > TIE && (
          <svg x={x(mean)} className="overflow-visible">
            {MEAN_MARK}
          </svg>
        )}
        {score !== null && (
          <svg x={x(score)} className="overflow-visible">
            {SCORE_MARK}
          </svg>
        )}
      </svg>
    </svg>
  );
}
