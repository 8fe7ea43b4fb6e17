import { bisectRight } from "d3-array";
import type { CSSProperties } from "react";
import { formatTick, type Axis } from "@/lib/boards/axis";
import { NONE } from "@/lib/boards/format";
import type { Unit } from "@/lib/contracts/published";
import "./heat-map.css";
import { ACCENT, type LegendKey } from "./symbols";

export interface Head {
  label: string;
  href?: string;
}

export interface Cell {
  value: number | null;
  href?: string;
  /** Printed small, under the value. */
  mean?: number | null;
  /** Marks the value as above or below this. */
  baseline?: number | null;
}

interface HeatRow extends Head {
  cells: Cell[];
}

interface Props {
  label: string;
  columns: Head[];
  rows: HeatRow[];
  /** Baselines and human results, set under the rows. */
  marks?: HeatRow[];
  /** Whether the first column sums up the others. It is not shaded. */
  total?: boolean;
  axis: Axis;
  format: (value: number) => string;
}

/** In percent. Text keeps its contrast on the deepest shade, in both themes. */
const SHADES = { least: 3, most: 46 };
const MAX_UPRIGHT = 8;

function shadeOf({ ticks }: Axis, step: number): number {
  return Math.round(SHADES.least + ((SHADES.most - SHADES.least) * step) / Math.max(ticks.length - 2, 1));
}

export function heatKeys(axis: Axis, unit: Unit, of: string): LegendKey[] {
  return axis.ticks.slice(1).map((to, step) => ({
    mark: <rect x="-8" y="-7" width="16" height="14" fill={ACCENT} fillOpacity={shadeOf(axis, step) / 100} />,
    label: `${step === 0 ? `${of}: ` : ""}${formatTick(axis, axis.ticks[step]!, unit)} to ${formatTick(axis, to, unit)}`,
  }));
}

/** A table whose cells are shaded by the value that they print. Plain links keep hundreds of cells light. */
export function HeatMap({ label, columns, rows, marks = [], total = false, axis, format }: Props) {
  const steps = axis.ticks.slice(1, -1);
  const cell = ({ value, href, baseline = null, mean = null }: Cell, index: number) => {
    if (value === null) return <td key={index}>{NONE}</td>;
    const heat = total && index === 0 ? undefined : shadeOf(axis, bisectRight(steps, value));
    const text = format(value);
    const sign = baseline !== null && text !== format(baseline) && (
      <span role="img" aria-label={`${value > baseline ? "above" : "below"} the baseline:`}>
        {value > baseline ? "▲" : "▼"}
      </span>
    );
    const Face = href ? "a" : "span";
    return (
      <td
        key={index}
        data-heat={heat}
        style={heat === undefined ? { fontWeight: 600 } : ({ "--heat": `${heat}%` } as CSSProperties)}
      >
        <Face href={href}>
          {sign}
          {text}
          {mean !== null && <small> ({format(mean)})</small>}
        </Face>
      </td>
    );
  };
  const row = ({ cells, ...head }: HeatRow, index: number) => (
    <tr key={index}>
      <th scope="row">
        <Name {...head} />
      </th>
      {cells.map(cell)}
    </tr>
  );
  return (
    <div role="group" aria-label={label} tabIndex={0} className="scroll-frame pb-2 -outline-offset-2">
      <table aria-label={label} className="heat-map">
        <thead>
          <tr>
            <th scope="col">Entry</th>
            {columns.map((head, index) => (
              <th key={index} scope="col">
                <Name {...head} turned={columns.length > MAX_UPRIGHT && !(total && index === 0)} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows.map(row)}</tbody>
        {marks.length > 0 && <tbody>{marks.map(row)}</tbody>}
      </table>
    </div>
  );
}

function Name({ label, href, turned }: Head & { turned?: boolean }) {
  const Face = href ? "a" : "span";
  const look = [href && "quiet-link", turned && "turned"].filter(Boolean).join(" ");
  return (
    <Face href={href} title={turned ? label : undefined} className={look || undefined}>
      {label}
    </Face>
  );
}
