import { formatScore, NONE } from "@/lib/boards/format";
import { linesOver } from "@/lib/boards/views-lines";
import type { Unit } from "@/lib/contracts/published";
import { ChartFigure } from "../charts/chart-figure";
import { RunChart } from "../charts/late-charts";
import { bare } from "../charts/scale";
import { lineKeys, lookOf, markKey } from "../charts/symbols";
import { Table } from "../ui/table";
import { LeftOut, Nothing } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, withPager, taskPages } from "./paging";
import { Heads, linesAcross, RowHead } from "./parts";
import { captionOf, named, taskAddress, tasksOf, type Scope } from "./scope";

const TITLE = "Every run";
const LISTED = 5;

function describeRuns(scores: number[], unit: Unit): string {
  const sorted = scores.toSorted((a, b) => a - b).map((score) => formatScore(score, unit));
  if (sorted.length > LISTED) return `${sorted.length} runs, ${sorted[0]} to ${sorted.at(-1)}`;
  return sorted.join(", ") || NONE;
}

export function RunsView(scope: Scope) {
  const { board, rows } = scope;
  const ran = rows.filter(({ runs }) => runs > 0);
  if (ran.length === 0) {
    return (
      <Nothing scope={scope} title={TITLE}>
        No entry here has single runs on record: a paper’s totals cannot be taken apart again.
      </Nothing>
    );
  }
  const entries = withPager(scope, ran, entryPages(5));
  const page = withPager(scope, tasksOf(scope), taskPages(10));
  // People's attempts are runs too, so their line is what one attempt scores on average.
  const tasks = page.items.map(({ task, title }) => ({
    task,
    title,
    lines: named(linesOver(board, [task], "mean")),
  }));
  const lines = linesAcross(tasks.map((task) => task.lines));
  const drawn = tasks.flatMap((task) => task.lines);
  const series = entries.items.map(({ id, label, tasks: results }) => ({
    name: label,
    tasks: tasks.map(({ task }) => ({
      href: taskAddress(board, id, task),
      scores: results.find((result) => result.task === task)?.runScores ?? [],
    })),
  }));
  const what = "One mark for each run, with a line from an entry’s worst to its best. Equal scores overlap.";

  return (
    <ChartFigure
      title={TITLE}
      about={what}
      caption={captionOf(scope, what + entries.part + page.part)}
      legend={[...series.map(({ name }, index) => markKey(lookOf(index), name)), ...lineKeys(drawn, true)]}
      controls={
        <>
          {entries.pager}
          {page.pager}
        </>
      }
      table={
        <Table label={TITLE}>
          <Heads
            first="Task"
            names={[...series.map(({ name }) => name), ...lines.map(({ line }) => line.label)]}
          />
          <tbody>
            {tasks.map(({ task, title }, index) => (
              <tr key={task}>
                <RowHead label={title} />
                {series.map(({ tasks: runs }, column) => (
                  <td key={column} className="number">
                    <a href={runs[index]!.href} className="quiet-link">
                      {describeRuns(runs[index]!.scores, board.unit)}
                    </a>
                  </td>
                ))}
                {lines.map(({ line, values }) => (
                  <td key={line.id} className="number text-muted">
                    {formatScore(values[index]!, board.unit)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </Table>
      }
      notes={
        <>
          <LineNotes board={board} lines={drawn} />
          <LeftOut rows={rows.filter(({ runs }) => runs === 0)} why="with no runs on record" />
        </>
      }
    >
      <RunChart
        unit={board.unit}
        tasks={tasks.map(({ title, lines }) => ({ task: title, lines: lines.map(bare) }))}
        series={series}
      />
    </ChartFigure>
  );
}
