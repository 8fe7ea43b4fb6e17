import { axisOver } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import { linesOver, subtaskMark } from "@/lib/boards/views-lines";
import type { BenchmarkView } from "@/lib/contracts/api/boards";
import { statLabel, statWord } from "@/lib/scoring";
import { ChartFigure } from "../charts/chart-figure";
import { HeatMap, heatKeys } from "../charts/heat-map";
import { Link } from "../ui/link";
import { LeftOut } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, withPager } from "./paging";
import { captionOf, named, taskAddress, taskStatOf, type LabelledEntry, type Scope } from "./scope";

/** One task of the heat map, opened. */
export function SubtaskScores({ scope, task }: { scope: Scope; task: BenchmarkView["tasks"][number] }) {
  const { benchmark, board, rows, address } = scope;
  const stat = taskStatOf(board);
  const resultOf = (row: Pick<LabelledEntry, "tasks">) =>
    row.tasks.find((result) => result.task === task.slug)!;
  const scored = rows.filter((row) => resultOf(row).score !== null);
  const entries = withPager(scope, scored, entryPages(25));
  const subtasks = withPager(scope, task.subtasks, { param: "subtasks", size: 20, of: "Sub-tasks" });
  const rules = { normalization: benchmark.normalization, floor: benchmark.floor };
  const scoreOn = (row: Pick<LabelledEntry, "tasks">, slug: string) =>
    resultOf(row).subtasks.find(({ subtask }) => subtask === slug)?.score ?? null;

  const lines = named(linesOver(board, [task.slug], stat));
  const marks = lines.map(({ id, label, score }) => {
    const people = board.entries.find((row) => row.id === id);
    const values = subtasks.items.map((subtask) =>
      id === "baseline" || id === "reference"
        ? subtaskMark(subtask, id, rules)
        : ((people && scoreOn(people, subtask.slug)) ?? null),
    );
    return { label, cells: [score, ...values].map((value) => ({ value })) };
  });
  const axis = axisOver([
    ...board.entries.flatMap((row) => resultOf(row).subtasks.map(({ score }) => score)),
    ...marks.flatMap(({ cells }) => cells.map(({ value }) => value)),
  ]);
  const some = task.subtasks.some(({ primary }) => primary) && task.subtasks.some(({ primary }) => !primary);
  const what = `Each entry’s ${statWord(stat)} on this task${stat === "mean" ? "" : " (with its mean)"} and on each of its sub-tasks.${some ? " Only the primary ones, marked *, make up the score." : ""}`;
  const title = `Sub-tasks of ${task.title}`;
  const unsplit = scored.some(({ aggregates }) => aggregates)
    ? " A paper’s row has no scores for sub-tasks: its cell opens whatever raw values the paper prints."
    : "";

  return (
    <ChartFigure
      title={title}
      about={`${what} A cell opens each metric’s raw value, baseline and reference.${unsplit}`}
      caption={captionOf(scope, what + entries.part + subtasks.part)}
      legend={heatKeys(axis, board.unit, statLabel(stat))}
      controls={
        <>
          <span className="flex gap-2">
            <Link href={address({ task: null, subtasks: null })} className="button button-small">
              ← All tasks
            </Link>
            <Link href={`/benchmarks/${benchmark.slug}/tasks/${task.slug}`} className="button button-small">
              About this task
            </Link>
          </span>
          {entries.pager}
          {subtasks.pager}
        </>
      }
      notes={
        <>
          <LineNotes board={board} lines={lines} />
          <LeftOut
            rows={rows.filter((row) => resultOf(row).score === null)}
            why={`with no ${statWord(stat)} on this task`}
          />
        </>
      }
    >
      <HeatMap
        label={title}
        axis={axis}
        format={(value) => formatScore(value, board.unit)}
        total
        columns={[
          { label: "Task" },
          ...subtasks.items.map(({ slug, primary }) => ({
            label: some && primary ? `${slug}\u00a0*` : slug,
          })),
        ]}
        rows={entries.items.map((row) => {
          const href = taskAddress(board, row.id, task.slug);
          const { score, mean } = resultOf(row);
          const cells = subtasks.items.map(({ slug }) => ({ value: scoreOn(row, slug), href }));
          return {
            label: row.label,
            href,
            cells: [{ value: score, href, mean: stat === "mean" ? null : mean }, ...cells],
          };
        })}
        marks={marks}
      />
    </ChartFigure>
  );
}
