import { formatScore } from "@/lib/boards/format";
import type { Board, EntryTask } from "@/lib/contracts/api/boards";
import { statK, statLabel } from "@/lib/scoring";
import { statOf } from "../board/view";
import { Figure, Figures } from "../ui/figures";

/** What the board counts for an entry on one task. It shows nothing for an entry that is off the board. */
export function TaskFigures({ board, found: { entry, task } }: { board: Board; found: EntryTask }) {
  const row = board.entries.find(({ id }) => id === entry.id);
  const { score = null, mean = null } = row?.tasks.find((each) => each.task === task.slug) ?? {};
  if (!row || (score ?? mean) === null) return null;
  const stat = statOf(board);
  const reference = board.baselines.find(({ id }) => id === "reference");
  const here = "on this task";
  const figures = [
    { name: statLabel(stat), note: here, value: statK(stat) === null ? null : score },
    { name: "Mean", note: here, value: mean },
    { name: "Baseline", value: task.baselineScore },
    { name: reference?.human ? "Human result" : "Reference", value: task.referenceScore },
    { name: "Overall mean", note: "on all tasks", value: row.mean },
  ].filter(({ value }) => value !== null);
  return (
    <div className="card p-4 sm:px-6 sm:py-5">
      <Figures>
        {figures.map(({ value, ...words }) => (
          <Figure key={words.name} {...words}>
            {formatScore(value, board.unit)}
          </Figure>
        ))}
      </Figures>
    </div>
  );
}
