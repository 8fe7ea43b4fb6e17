import { formatGap, formatScore } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { Compared } from "@/lib/contracts/api/comparisons";
import { statWord, TIE } from "@/lib/scoring";
import { ChartFigure } from "../charts/chart-figure";
import { DifferenceChart } from "../charts/late-charts";
import { ACCENT, EDGE } from "../charts/symbols";
import { Table } from "../ui/table";
import { withPager, taskPages } from "../views/paging";
import { Heads, RowHead } from "../views/parts";
import { addressFrom, taskAddress, taskStatOf } from "../views/scope";
import type { Pair, ComparedSide } from "./pair";

const TITLE = "Task by task";

const bar = (fill: string) => <rect x="-8" y="-5" width="16" height="10" fill={fill} />;

interface Props {
  board: Compared["board"];
  pair: Pair;
  query: URLSearchParams;
}

export function TaskDifferences({ board, pair: { first, second, tasks }, query }: Props) {
  if (tasks.length === 0) return null;
  const { unit } = board;
  const titles = new Map(board.tasks.map(({ task, title }) => [task, title]));
  const sorted = tasks.toSorted((a, b) => b.difference - a.difference);
  const page = withPager({ query, address: addressFrom(query) }, sorted, taskPages(100));
  const won = tasks.filter(({ difference }) => difference > TIE).length;
  const lost = tasks.filter(({ difference }) => difference < -TIE).length;
  const level = tasks.length - won - lost;
  const what = `${first.label} minus ${second.label}: higher on ${counted(won, "task")}, lower on ${lost} and level on ${level}.`;
  const cell = ({ id, kind }: ComparedSide, task: string, score: number) => (
    <td className="number">
      {kind === "entry" ? (
        <a href={taskAddress(board, id, task)} className="quiet-link">
          {formatScore(score, unit)}
        </a>
      ) : (
        formatScore(score, unit)
      )}
    </td>
  );
  return (
    <ChartFigure
      title={TITLE}
      about={what}
      caption={`${board.benchmark.name}. ${what}${page.part}`}
      legend={[
        { mark: bar(ACCENT), label: `Right of zero: ${first.label} is higher` },
        { mark: bar(EDGE), label: `Left of zero: ${second.label} is higher` },
      ]}
      controls={page.pager}
      table={
        <Table label={TITLE}>
          <Heads first="Task" names={[first.label, second.label, "Difference"]} />
          <tbody>
            {page.items.map(({ task, a, b, difference }) => (
              <tr key={task}>
                <RowHead
                  label={titles.get(task) ?? task}
                  href={`/benchmarks/${board.benchmark.slug}/tasks/${task}`}
                />
                {cell(first, task, a)}
                {cell(second, task, b)}
                <td className="number font-medium">{formatGap(difference, unit)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      }
    >
      <DifferenceChart
        label={`Difference in ${statWord(taskStatOf(board))}${unit === "percent" ? ", in points" : ""}`}
        unit={unit}
        tasks={page.items.map(({ task, difference }) => ({ task: titles.get(task) ?? task, difference }))}
      />
    </ChartFigure>
  );
}
