"use client";

import { useId, useState } from "react";
import { formatOffset, formatZonedTime, splitZonedTime } from "@/lib/contracts/format-time";
import { zonedTimeSchema } from "@/lib/contracts/zoned-time";

const HOURS = Array.from({ length: 27 }, (_, at) => at - 12);
/** The zones that are not a whole number of hours from UTC. */
const PART_HOURS = [-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75];

function offsetAt(hours: number): string {
  const clock = new Date(Math.abs(hours) * 3_600_000).toISOString().slice(11, 16);
  return hours === 0 ? "Z" : `${hours < 0 ? "-" : "+"}${clock}`;
}

const OFFSETS = [...HOURS, ...PART_HOURS].sort((a, b) => a - b).map(offsetAt);

interface Props {
  label: string;
  /** The form's field that holds the time with its offset, or nothing. */
  name?: string;
  defaultValue?: string | null;
  onChange?: (time: string) => void;
}

/** The zone is always chosen and never the browser's, so the same form means the same instant anywhere. */
export function ZonedTimeField({ label, name, defaultValue, onChange }: Props) {
  const id = useId();
  const given = zonedTimeSchema.safeParse(defaultValue).data;
  const [{ clock, offset }, setTime] = useState(given ? splitZonedTime(given) : { clock: "", offset: "Z" });
  const meant = zonedTimeSchema.safeParse(clock + offset).data;

  function change(next: { clock: string; offset: string }) {
    setTime(next);
    onChange?.(next.clock && next.clock + next.offset);
  }

  return (
    <div className="min-w-0 flex-1 basis-80">
      <label htmlFor={id} className="mb-1 block text-sm font-medium">
        {label}
      </label>
      <div className="flex flex-wrap gap-2">
        <input
          id={id}
          type="datetime-local"
          step={clock.length > 16 ? 1 : 60}
          max="9999-12-31T23:59"
          value={clock}
          onChange={(event) => change({ clock: event.target.value, offset })}
          aria-describedby={`${id}-meant`}
          className="control flex-3 basis-52"
        />
        <select
          aria-label={`${label}: zone`}
          value={offset}
          onChange={(event) => change({ clock, offset: event.target.value })}
          className="control flex-2 basis-32"
        >
          {[...new Set([...OFFSETS, offset])].map((offset) => (
            <option key={offset} value={offset}>
              {formatOffset(offset)}
              {offset === "-12:00" && " (anywhere on Earth)"}
            </option>
          ))}
        </select>
      </div>
      <input type="hidden" name={name} value={clock && clock + offset} />
      <p id={`${id}-meant`} className="mt-1 text-xs text-muted">
        {meant ? formatZonedTime(meant) : "Not set."}
      </p>
    </div>
  );
}
