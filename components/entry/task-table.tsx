import { formatScore } from "@/lib/boards/format";
import type { EntryView } from "@/lib/contracts/api/boards";
import { statK, statLabel } from "@/lib/scoring";
import { statOf } from "../board/view";

import { formatShare } from "../ui/format";
import { Table } from "../ui/table";
import { RunStatusOf } from "./run-status";

/** A line for each task: for many tasks, and for runs that have no page of their own. */
export function TaskTable({ entry }: { entry: EntryView }) {
  const { board, row } = entry;
  const stat = statOf(board);
  const results = new Map(row.tasks.map((result) => [result.task, result]));
  const tasks = board.tasks.map((task) => ({ ...task, ...results.get(task.task) }));
  const runs = [...entry.runs, ...entry.outsideRuns.map((run) => ({ ...run, id: null }))];
  const score = (value: number | null) => formatScore(value, board.unit);
  const partial = tasks.some(({ completion }) => (completion ?? 1) < 1);
  const columns = (
    [
      { field: "score", head: statLabel(stat), print: score, wanted: statK(stat) !== null },
      { field: "mean", head: "Mean", print: score, wanted: true },
      { field: "baseline", head: "Baseline", print: score, wanted: true },
      { field: "reference", head: "Reference", print: score, wanted: true },
      { field: "completion", head: "Completion", print: formatShare, wanted: partial },
    ] as const
  ).filter(({ field, wanted }) => wanted && tasks.some((task) => (task[field] ?? null) !== null));

  return (
    <Table label="Results by task">
      <thead>
        <tr>
          <th scope="col">Task</th>
          {columns.map(({ head }) => (
            <th key={head} scope="col" className="number">
              {head}
            </th>
          ))}
          {runs.length > 0 && (
            <th scope="col" className="sm:pl-8">
              Runs
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <tr key={task.task} id={`task-${task.task}`} className="target:bg-tint">
            <th scope="row" className="min-w-32">
              <a href={`/entries/${row.id}/tasks/${task.task}`} className="quiet-link text-accent">
                {task.title}
              </a>
            </th>
            {columns.map(({ field, print }, index) => (
              <td key={field} className={`number ${index === 0 ? "font-semibold" : ""}`}>
                {print(task[field] ?? null)}
              </td>
            ))}
            {runs.length > 0 && (
              <td className="sm:pl-8">
                <RunList runs={runs.filter((run) => run.task === task.task)} print={score} />
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

interface ListProps {
  runs: (Pick<EntryView["runs"][number], "status" | "score"> & { id: string | null })[];
  print: (score: number | null) => string;
}

function RunList({ runs, print }: ListProps) {
  if (runs.length === 0) return <span className="text-muted">none</span>;
  return (
    <ul className="flex flex-wrap gap-x-3 text-[0.8125rem] text-muted">
      {runs.map(({ id, status, score }, index) => {
        const face = status === "graded" ? print(score) : <RunStatusOf id={id} status={status} />;
        return (
          <li key={index} className="min-w-10 whitespace-nowrap">
            {id ? (
              <a href={`/runs/${id}`} className="link">
                {face}
              </a>
            ) : (
              face
            )}
          </li>
        );
      })}
    </ul>
  );
}
