import { formatScore } from "@/lib/boards/format";
import { gradingNotes } from "@/lib/boards/grading";
import { labelsOf } from "@/lib/boards/labels";
import { linesOver } from "@/lib/boards/views-lines";
import type { Board } from "@/lib/contracts/api/boards";
import { statK, statLabel, type Stat } from "@/lib/scoring";
import { statOf } from "../board/view";
import { Section } from "../ui/section";
import { Table } from "../ui/table";
import { LineRows } from "../views/parts";
import { named } from "../views/scope";

const SHOWN = 20;

/** The board's entries on one task, best first. */
export function TaskResults({ board, task }: { board: Board; task: string }) {
  const stat = statOf(board);
  const best = statK(stat) !== null;
  const labels = labelsOf(board.entries);
  const rows = board.entries
    .flatMap(({ id, tasks }) => {
      const { score = null, mean = null } = tasks.find((each) => each.task === task) ?? {};
      return (score ?? mean) === null ? [] : { id, entry: labels.get(id), score, mean };
    })
    .sort((a, b) => (b.mean ?? -Infinity) - (a.mean ?? -Infinity) || 0);
  // People are rows already.
  const lines = (under: Stat) => named(linesOver(board, [task], under).filter(({ id }) => !labels.has(id)));
  const alone = { ...board, tasks: board.tasks.filter((each) => each.task === task) };
  const which = rows.length > SHOWN ? `The best ${SHOWN} of ${rows.length} entries, by mean` : "By mean";
  return (
    <Section
      title="Results"
      about={
        rows.length > 0
          ? [`${which}. A name opens its raw values.`, ...gradingNotes(alone)].join(" ")
          : "No entry has a figure for this task alone."
      }
    >
      {rows.length > 0 && (
        <Table label="Results on this task">
          <thead>
            <tr>
              <th scope="col">Entry</th>
              <th scope="col" className="number">
                Mean
              </th>
              {best && (
                <th scope="col" className="number">
                  {statLabel(stat)}
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, SHOWN).map(({ id, entry, score, mean }) => (
              <tr key={id}>
                <th scope="row" className="wrap-anywhere">
                  <a href={`/entries/${id}/tasks/${task}`} className="quiet-link text-accent">
                    {entry}
                  </a>
                </th>
                <td className="number font-semibold">{formatScore(mean, board.unit)}</td>
                {best && <td className="number">{formatScore(score, board.unit)}</td>}
              </tr>
            ))}
            <LineRows board={board} columns={best ? [lines("mean"), lines(stat)] : [lines("mean")]} />
          </tbody>
        </Table>
      )}
    </Section>
  );
}
