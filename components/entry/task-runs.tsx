import { formatScore } from "@/lib/boards/format";
import type { BenchmarkView, EntryView } from "@/lib/contracts/api/boards";
import { isCounted } from "@/lib/contracts/status";
import { statK, statLabel } from "@/lib/scoring";
import { TERMS } from "../board/glossary";
import { statOf } from "../board/view";
import { RunTile, tileLook } from "../run/run-tile";
import { Badge } from "../ui/badge";
import { formatShare } from "../ui/format";
import { Link } from "../ui/link";
import { Term } from "../ui/term";

const SUBTASK_SCORE =
  "Each sub-task on its own, over all runs. The best run on one need not be the best on another, so these need not average to the task’s score.";

const TEST = "One of the grader’s own tests. Its completion is the share of runs that passed it.";
const MOST_TESTS = 12;

export function RunsOfTask({ entry, task }: { entry: EntryView; task: BenchmarkView["tasks"][number] }) {
  const stat = statOf(entry.board);
  const result = entry.row.tasks.find((result) => result.task === task.slug);
  const runs = entry.runs.filter((run) => run.task === task.slug);
  const tests = result?.subtasks.filter(({ test }) => test) ?? [];
  const scoreName = statK(stat) ? statLabel(stat) : "Mean";
  const figures = new Map([
    [scoreName, result?.score],
    ["Mean", result?.mean],
    ["Baseline", task.baselineScore],
    ["Reference", task.referenceScore],
  ]);

  return (
    <article
      id={`task-${task.slug}`}
      className="card grid grid-cols-1 gap-x-12 gap-y-4 p-4 target:border-accent sm:px-6 md:grid-cols-2"
    >
      <div className="space-y-3">
        <div>
          <h3 className="font-semibold">
            <Link href={`/entries/${entry.id}/tasks/${task.slug}`} className="quiet-link">
              {task.title}
            </Link>
          </h3>
          <dl className="flex flex-wrap gap-x-4 text-[0.8125rem]">
            {[...figures].map(([name, value = null]) => (
              <div key={name} className="flex gap-1">
                <dt className="text-muted">{name}</dt>
                <dd className="font-medium">{formatScore(value, entry.board.unit)}</dd>
              </div>
            ))}
          </dl>
        </div>
        <div className="flex flex-wrap gap-2">
          {runs.map((run, index) => (
            <Link key={run.id} href={`/runs/${run.id}`} className={tileLook(run)}>
              <RunTile
                run={run}
                name={`${task.slug}, run ${index + 1}`}
                baseline={task.baselineScore}
                unit={entry.board.unit}
              />
              {isCounted(run.status) && !run.counted && (
                <span className="block text-xs text-muted">not counted</span>
              )}
            </Link>
          ))}
          {runs.length === 0 && (
            <p className="text-sm text-muted">No runs. Submit the agent again to add some.</p>
          )}
        </div>
      </div>
      <table
        aria-label={`Sub-tasks of ${task.slug}`}
        className="data-table self-start [&_:is(th,td)]:py-1.5 [&_:is(th,td)]:first:pl-0 [&_:is(th,td)]:last:pr-0"
      >
        <thead>
          <tr>
            <th scope="col" className="w-full">
              Sub-task
            </th>
            <th scope="col">Completion</th>
            <th scope="col" className="text-right">
              <Term means={SUBTASK_SCORE}>{scoreName}</Term>
            </th>
          </tr>
        </thead>
        <tbody>
          {task.subtasks.map(({ slug, title }) => {
            const {
              primary,
              completion = null,
              score = null,
            } = result?.subtasks.find(({ subtask }) => subtask === slug) ?? {};
            return (
              <tr key={slug}>
                <th scope="row" className="wrap-anywhere">
                  <span className="mr-1">{title}</span>{" "}
                  {primary && <Badge means={TERMS.primary}>primary</Badge>}
                </th>
                <td className="text-right">{formatShare(completion)}</td>
                <td className="text-right">{formatScore(score, entry.board.unit)}</td>
              </tr>
            );
          })}
          {tests.slice(0, MOST_TESTS).map(({ subtask, completion }) => (
            <tr key={subtask}>
              <th scope="row" className="wrap-anywhere">
                <span className="mr-1">{subtask}</span> <Badge means={TEST}>test</Badge>
              </th>
              <td className="text-right">{formatShare(completion)}</td>
              <td />
            </tr>
          ))}
          {tests.length > MOST_TESTS && (
            <tr>
              <td colSpan={3}>
                <Link href={`/entries/${entry.id}/tasks/${task.slug}`} className="link">
                  All {tests.length} tests
                </Link>
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </article>
  );
}
