import { axisOver } from "@/lib/boards/axis";
import { COMPLETION_BY_TESTS } from "../board/glossary";
import { ChartFigure } from "../charts/chart-figure";
import { HeatMap, heatKeys } from "../charts/heat-map";
import { formatShare } from "../ui/format";
import { LeftOut, Nothing } from "./absences";
import { entryPages, withPager, taskPages } from "./paging";
import { captionOf, taskAddress, tasksOf, type LabelledEntry, type Scope } from "./scope";

const BY_TASK = "Completion by task";
const BY_SUBTASK = "Completion by sub-task";
const SHARES = { axis: axisOver([0, 1]), format: formatShare };
const LEGEND = heatKeys(SHARES.axis, "percent", "Completion");

const isKnown = (row: LabelledEntry) => row.tasks.some(({ completion }) => completion !== null);

/** Completion is no score, so no baseline or human result is set against it. */
export function CompletionView(scope: Scope) {
  const { board, rows } = scope;
  const known = rows.filter(isKnown);
  if (known.length === 0) {
    return (
      <Nothing scope={scope} title={BY_TASK}>
        Completion is counted from runs, and no entry here has any, nor a source that states it.
      </Nothing>
    );
  }
  const entries = withPager(scope, known, entryPages(25));
  const tasks = withPager(scope, tasksOf(scope), taskPages(20));
  const tested = known.some((row) => row.tasks.some(({ subtasks }) => subtasks.some(({ test }) => test)));
  const what = `The share of a task’s sub-tasks for which a run left a valid result, averaged over its runs.${tested ? ` ${COMPLETION_BY_TESTS}` : ""}`;

  return (
    <>
      <ChartFigure
        title={BY_TASK}
        about={tested ? what : `${what} It says that a result exists, not that it is good.`}
        caption={captionOf(scope, what + entries.part + tasks.part)}
        legend={LEGEND}
        controls={
          <>
            {entries.pager}
            {tasks.pager}
          </>
        }
        notes={
          <LeftOut
            rows={rows.filter((row) => !isKnown(row))}
            why="with no runs and no published completion"
          />
        }
      >
        <HeatMap
          label={BY_TASK}
          {...SHARES}
          total
          columns={[{ label: "All tasks" }, ...tasks.items.map(({ title }) => ({ label: title }))]}
          rows={entries.items.map(({ id, label, href, completion, tasks: results }) => {
            const shares = new Map(results.map((result) => [result.task, result.completion]));
            const cells = tasks.items.map(({ task }) => ({
              value: shares.get(task) ?? null,
              href: taskAddress(board, id, task),
            }));
            return { label, href, cells: [{ value: completion, href }, ...cells] };
          })}
        />
      </ChartFigure>
      <BySubtask scope={scope} rows={entries.items} tasks={tasks.items.map(({ task }) => task)} />
    </>
  );
}

/** A task's own sub-tasks, or else whichever of its grader's tests these entries met. */
function partsOf({ slug: task, subtasks }: Scope["benchmark"]["tasks"][number], rows: LabelledEntry[]) {
  if (subtasks.length > 1) return subtasks.map(({ slug }) => ({ task, subtask: slug, test: false }));
  const found = rows.flatMap((row) => row.tasks.find((result) => result.task === task)?.subtasks ?? []);
  const names = new Set(found.flatMap(({ subtask, test }) => (test ? subtask : [])));
  return [...names].sort().map((subtask) => ({ task, subtask, test: true }));
}

/** pytest puts the file's path before each name, which would fill a column's head. */
const shortTestName = (name: string) => name.replace(/^\S+\.py::/, "");

function BySubtask({ scope, rows, tasks }: { scope: Scope; rows: LabelledEntry[]; tasks: string[] }) {
  const { benchmark, board } = scope;
  const divided = benchmark.tasks
    .filter(({ slug }) => tasks.includes(slug))
    .flatMap((task) => partsOf(task, rows));
  if (divided.length === 0) return null;
  const counted = rows.filter(({ runs }) => runs > 0);
  if (counted.length === 0) {
    return (
      <Nothing scope={scope} title={BY_SUBTASK}>
        These entries’ sources give completion only for whole tasks. Their runs would fill this in.
      </Nothing>
    );
  }
  const columns = withPager(scope, divided, { param: "subtasks", size: 20, of: "Sub-tasks" });
  const what = [
    divided.some(({ test }) => !test) &&
      "The share of an entry’s runs that left a valid result for every metric of each sub-task.",
    divided.some(({ test }) => test) &&
      "For each of a grader’s own tests, the share of an entry’s runs that passed it.",
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <ChartFigure
      title={BY_SUBTASK}
      about={what}
      caption={captionOf(scope, what + columns.part)}
      legend={LEGEND}
      controls={columns.pager}
    >
      <HeatMap
        label={BY_SUBTASK}
        {...SHARES}
        columns={columns.items.map(({ task, subtask }) => ({ label: `${shortTestName(subtask)} (${task})` }))}
        rows={counted.map(({ id, label, href, tasks: results }) => ({
          label,
          href,
          cells: columns.items.map(({ task, subtask, test }) => {
            const subtasks = results.find((result) => result.task === task)?.subtasks;
            const value =
              subtasks?.find((result) => result.subtask === subtask && Boolean(result.test) === test)
                ?.completion ?? null;
            return { value, href: taskAddress(board, id, task) };
          }),
        }))}
      />
    </ChartFigure>
  );
}
