import { formatScore, NONE } from "@/lib/boards/format";
import { progressOf } from "@/lib/boards/progress";
import { LeftOut, Nothing } from "./absences";
import { FrontFigure } from "./front-figure";
import type { Scope } from "./scope";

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
  const placed = dated.map(({ row, time, record, best }) => ({ row, x: time, leads: record, best }));
  const what =
    "Each entry on the day that its results were published or last added to, and the best agent so far.";
  const oneDay = dated[0]!.time === dated.at(-1)!.time;

  return (
    <FrontFigure
      scope={scope}
      title={TITLE}
      what={what}
      about={
        oneDay
          ? `${what} All of these results share one day, so there is no trend until a later one is added.`
          : what
      }
      placed={placed}
      x={{ label: "Date", kind: "date" }}
      front="Best agent so far"
      before={[{ head: "Date", cell: ({ row }) => row.date }]}
      after={[
        { head: "Best so far", cell: ({ best }) => formatScore(best, board.unit) },
        { head: "Record", cell: ({ leads }) => (leads ? "New best" : NONE) },
      ]}
      leftOut={
        <LeftOut
          rows={rows.filter(({ score, date }) => score !== null && date === null)}
          why="with no date"
        />
      }
    />
  );
}
