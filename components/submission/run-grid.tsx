import { formatScore } from "@/lib/boards/format";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { RunTile, tileLook } from "../run/run-tile";
import { Link } from "../ui/link";
import { StateLink } from "../ui/state-link";

/** With a `selected` run, a tile chooses whose log is shown. Without, it opens its run. */
export function RunGrid({
  submission,
  selected,
}: {
  submission: SubmissionView;
  selected: string | undefined;
}) {
  return (
    <ul aria-label="Runs by task" className="card divide-y divide-line">
      {submission.tasks.map(({ task, title, baselineScore }) => (
        <li key={task} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
          <div className="min-w-0 flex-1 basis-44 text-sm">
            <Link
              href={`/benchmarks/${submission.benchmark.slug}/tasks/${task}`}
              className="quiet-link font-medium"
            >
              {title}
            </Link>
            <p className="text-xs text-muted">
              {task}
              {baselineScore !== null && ` · baseline ${formatScore(baselineScore, submission.unit)}`}
            </p>
          </div>
          <div className="flex flex-wrap gap-2">
            {submission.runs
              .filter((run) => run.task === task)
              .map((run) => {
                const tile = {
                  className: tileLook(run),
                  children: (
                    <RunTile
                      run={run}
                      name={`${task}, run ${run.number}`}
                      baseline={baselineScore}
                      unit={submission.unit}
                    />
                  ),
                };
                return selected ? (
                  <StateLink
                    key={run.id}
                    change={{ run: run.id }}
                    reveals="log"
                    aria-current={run.id === selected || undefined}
                    {...tile}
                  />
                ) : (
                  <Link key={run.id} href={`/runs/${run.id}`} {...tile} />
                );
              })}
          </div>
        </li>
      ))}
    </ul>
  );
}
