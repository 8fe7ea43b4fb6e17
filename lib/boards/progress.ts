import type { BoardEntry } from "@/lib/contracts/api/boards";
import { paretoFront } from "./pareto";

type Dated = Pick<BoardEntry, "date" | "score" | "people">;

/** The rows with a date and a score, oldest first, each with the best that any agent had scored by that day. */
export function progressOf<Row extends Dated>(rows: readonly Row[]) {
  const dated = rows
    .flatMap((row) =>
      row.date === null || row.score === null ? [] : [{ row, time: Date.parse(row.date), score: row.score }],
    )
    .sort((a, b) => a.time - b.time || b.score - a.score);
  // A record is a result that nothing as early matches: the Pareto front, with time for cost.
  const agents = dated.filter(({ row }) => row.people === null);
  const records = new Set(
    paretoFront(agents.map((each) => ({ ...each, cost: each.time }))).map(({ row }) => row),
  );
  const held = agents.filter(({ row }) => records.has(row));
  return dated.map((each) => ({
    ...each,
    record: records.has(each.row),
    best: held.findLast(({ time }) => time <= each.time)?.score ?? null,
  }));
}
