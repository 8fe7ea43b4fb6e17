import type { Subtask } from "@/lib/contracts/task";

interface Shape {
  runsPerTask: number;
  tasks: { slug: string; subtasks: Subtask[] }[];
}

const valuesOf = (subtasks: Subtask[]) =>
  subtasks.flatMap(({ slug, metrics }) =>
    metrics.filter(({ meanOf }) => meanOf === null).map((metric) => [slug, metric.slug]),
  );

/** A CSV with a row for each value that a benchmark takes, and no scores. Slugs need no quoting. */
export function blankTable({ runsPerTask, tasks }: Shape): string {
  const named = tasks.some(({ subtasks }) => valuesOf(subtasks).length > 1);
  const runs = Array.from({ length: runsPerTask }, (_, index) => index + 1);
  const rows = tasks.flatMap(({ slug, subtasks }) =>
    runs.flatMap((run) =>
      valuesOf(subtasks).map((names) => ["My agent", slug, run, ...(named ? names : []), ""]),
    ),
  );
  const head = ["entry", "task", "run", ...(named ? ["subtask", "metric"] : []), "score"];
  return [head, ...rows].map((cells) => `${cells.join()}\n`).join("");
}
