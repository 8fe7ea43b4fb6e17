import { useSyncExternalStore } from "react";
import { shorten, textWidth } from "@/lib/exports/text-width";
import { TICK } from "./chart-parts";

const GAP = 10;

function onResize(notify: () => void) {
  addEventListener("resize", notify);
  return () => removeEventListener("resize", notify);
}

/** Room for the longest name, but never more than a third of the window. */
export function useTaskWidth(names: string[]): number {
  const room = useSyncExternalStore(onResize, () => innerWidth / 3);
  return Math.ceil(
    Math.min(Math.max(...names.map((name) => textWidth(name, TICK.fontSize))) + GAP, room, 300),
  );
}

interface Props {
  x: number | string;
  y: number | string;
  width: number;
  name: string;
}

export function TaskTick({ x, y, width, name }: Props) {
  return (
    <text x={x} y={y} dy={4} textAnchor="end" {...TICK}>
      {shorten(name, TICK.fontSize, width - GAP)}
    </text>
  );
}
