import { formatScore, NONE } from "@/lib/boards/format";
import { progressOf } from "@/lib/boards/progress";
import { Figure } from "../charts/figure";
import { Table } from "../ui/table";
import { LeftOut, Nothing, Unranked } from "./absences";
import { frontPlot } from "./front-plot";
import { LineNotes } from "./line-notes";
import { entryPages, paged } from "./paging";
import { EstimateCell, Heads, LineRows, NUMBER, RowHead } from "./parts";
import { captionOf, scoreLabel, type Scope } from "./scope";

const TITLE = "Progress over time";

export function ProgressView(scope: Scope) {
  const { board, rows } = scope;
  const dated = progressOf(rows);
  if (dated.length === 0) {
    return (
      <Nothing scope={scope} title={TITLE}>
        No ranked entry has a date. Each result that is added takes the day that it was made or arrived.
      </Nothing>
    );
  }
  const placed = dated.map(({ row, time, record }) => ({ row, x: time, leads: record }));
  const { lines, legend, chart } = frontPlot(
    scope,
    placed,
    { label: "Date", kind: "date" },
    "Best agent so far",
  );
  const entries = paged(scope, dated, entryPages(25));
  const what =
    "Each entry on the day that its results were published or last added to, and the best agent so far.";
  const oneDay = dated[0]!.time === dated.at(-1)!.time;

  return (
    <Figure
      title={TITLE}
      about={
        oneDay
          ? `${what} All of these results share one day, so there is no trend until a later one is added.`
          : what
      }
      caption={captionOf(scope, what)}
      legend={legend}
      table={
        <>
          <Table label={TITLE}>
            <Heads names={["Date", scoreLabel(board), "Best so far", "Record"]} />
            <tbody>
              {entries.items.map(({ row, best, record }) => (
                <tr key={row.id}>
                  <RowHead label={row.label} href={row.href} />
                  <td className={NUMBER}>{row.date}</td>
                  <EstimateCell board={board} figure={row} />
                  <td className={NUMBER}>{formatScore(best, board.unit)}</td>
                  <td className={NUMBER}>{record ? "New best" : NONE}</td>
                </tr>
              ))}
              <LineRows board={board} columns={[[], lines, [], []]} />
            </tbody>
          </Table>
          {entries.pager}
        </>
      }
      notes={
        <>
          <LineNotes board={board} lines={lines} />
          <LeftOut
            rows={rows.filter(({ score, date }) => score !== null && date === null)}
            why="with no date"
          />
          <Unranked rows={rows} />
        </>
      }
    >
      {chart}
    </Figure>
  );
}
