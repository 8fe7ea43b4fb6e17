import type { Unit } from "@/lib/contracts/published";
import type { RunStatus } from "@/lib/contracts/status";
import { TaskScore } from "../board/task-score";
import { StatusLabel } from "./status-label";
import { STATUSES } from "./statuses";

interface Run {
  status: RunStatus;
  score: number | null;
}

const FRAMES = {
  quiet: "border-dashed border-edge/60",
  live: "border-accent/50 bg-tint",
  done: "border-line bg-card",
  alarm: "border-alarm/40 bg-alarm/6",
};

/** For the link around a `RunTile`. */
export const tileLook = ({ status }: Run) =>
  `block min-w-22 rounded-md border px-2.5 py-1.5 text-sm hover:border-accent aria-[current]:border-accent aria-[current]:ring-1 aria-[current]:ring-accent ${FRAMES[STATUSES[status].tone]}`;

interface Props {
  run: Run;
  name: string;
  baseline: number | null;
  unit?: Unit;
}

export function RunTile({ run, name, baseline, unit }: Props) {
  return (
    <>
      <span className="sr-only">{name}: </span>
      <span className="block whitespace-nowrap">
        <TaskScore score={run.score} baseline={baseline} unit={unit} />
      </span>{" "}
      <span className="block text-xs whitespace-nowrap">
        <StatusLabel status={run.status} />
      </span>
    </>
  );
}
