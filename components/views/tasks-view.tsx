import { axisOver } from "@/lib/boards/axis";
import { formatScore } from "@/lib/boards/format";
import { linesOver } from "@/lib/boards/views-lines";
import { statLabel, statWord } from "@/lib/scoring";
import { ChartFigure } from "../charts/chart-figure";
import { HeatMap, heatKeys } from "../charts/heat-map";
import { Link } from "../ui/link";
import { LeftOut, Nothing } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, withPager, taskPages } from "./paging";
import { linesAcross } from "./parts";
import {
  captionOf,
  named,
  scoreLabel,
  taskAddress,
  tasksOf,
  taskStatOf,
  type LabelledEntry,
  type Scope,
} from "./scope";
import { SubtaskScores } from "./subtask-scores";

const TITLE = "Scores by task";

export function TasksView(scope: Scope) {
  const { benchmark, board, rows, query, address } = scope;
  const opened = benchmark.tasks.find(({ slug }) => slug === query.get("task"));
  if (opened) return <SubtaskScores scope={scope} task={opened} />;

  const stat = taskStatOf(board);
  const hasScores = (row: LabelledEntry) => row.tasks.some(({ score }) => score !== null);
  const scored = rows.filter(hasScores);
  if (scored.length === 0) {
    return (
      <Nothing scope={scope} title={TITLE}>
        No entry has a {statWord(stat)} for a single task. Choose another statistic, or add results that hold
        each task’s runs.
      </Nothing>
    );
  }

  const entries = withPager(scope, scored, entryPages(25));
  const tasks = withPager(scope, tasksOf(scope), taskPages(20));
  const lines = [board.baselines, ...tasks.items.map(({ task }) => linesOver(board, [task], stat))].map(
    named,
  );
  // Over the whole board, so that a shade means the same on every page and under every filter.
  const axis = axisOver([
    ...board.entries.flatMap((row) => row.tasks.map(({ score }) => score)),
    ...board.tasks.flatMap(({ baseline, reference }) => [baseline, reference]),
  ]);
  const signs = tasks.items.some(({ baseline }) => baseline !== null)
    ? " ▲ is above that task’s baseline and ▼ below it."
    : "";
  const lucky = stat !== "mean";
  const what = `Each entry’s ${statWord(board.stat)} over all tasks, then its ${statWord(stat)} on each${lucky ? ", with the mean in brackets" : ""}.${signs}`;

  return (
    <ChartFigure
      title={TITLE}
      about={`${what} A cell opens its raw values, and a task’s name opens its sub-tasks.`}
      caption={captionOf(scope, what + entries.part + tasks.part)}
      legend={heatKeys(axis, board.unit, statLabel(stat))}
      controls={
        <>
          {entries.pager}
          {tasks.pager}
          {rows.some((row) => !hasScores(row) && row.tasks.some(({ mean }) => mean !== null)) && (
            <Link href={address({ stat: "mean" })} scroll={false} className="link text-[0.8125rem]">
              Some entries have only a mean. Show the means
            </Link>
          )}
        </>
      }
      notes={
        <>
          <LineNotes board={board} lines={lines.flat()} />
          <LeftOut
            rows={rows.filter((row) => !hasScores(row))}
            why={`with no ${statWord(stat)} for any task`}
            detail={(row) => row.unranked ?? "Its source gives no score for each task."}
          />
        </>
      }
    >
      <HeatMap
        label={TITLE}
        axis={axis}
        format={(value) => formatScore(value, board.unit)}
        total
        columns={[
          { label: scoreLabel(board) },
          ...tasks.items.map(({ task, title }) => ({ label: title, href: address({ task }) })),
        ]}
        rows={entries.items.map(({ id, label, href, score, mean, tasks: results }) => {
          const scores = new Map(results.map((result) => [result.task, result]));
          const cells = tasks.items.map(({ task, baseline }) => ({
            value: scores.get(task)?.score ?? null,
            mean: lucky ? scores.get(task)?.mean : null,
            href: taskAddress(board, id, task),
            baseline,
          }));
          return { label, href, cells: [{ value: score, href, mean: lucky ? mean : null }, ...cells] };
        })}
        marks={linesAcross(lines).map(({ line, values }) => ({
          label: line.label,
          cells: values.map((value) => ({ value })),
        }))}
      />
    </ChartFigure>
  );
}
