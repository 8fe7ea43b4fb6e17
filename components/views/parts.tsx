import { formatScore, NONE } from "@/lib/boards/format";
import type { BaselineLine } from "@/lib/boards/views-lines";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import { MAX_ROUGH_TASKS, statK } from "@/lib/scoring";
import { Bounds, isApproximate, type RowInterval } from "../board/bounds";
import { INTERVALS } from "../board/glossary";
import { nameInterval, statOf, type Shown } from "../board/view";
import { intervalKey, type LegendKey } from "../charts/symbols";
import { formatShare } from "../ui/format";
import { Link } from "../ui/link";
import { FigureHeads } from "../ui/table";

/** Stays in sight while a wide table scrolls. */
export function RowHead({ label, href }: { label: string; href?: string | undefined }) {
  const look = "block w-max max-w-[min(20rem,36vw)] font-medium";
  return (
    <th scope="row" className="sticky left-0 bg-card">
      {href ? (
        <Link href={href} className={`quiet-link ${look}`}>
          {label}
        </Link>
      ) : (
        <span className={look}>{label}</span>
      )}
    </th>
  );
}

export const Heads = ({ first = "Entry", names }: { first?: string; names: string[] }) => (
  <FigureHeads sticky first={first} names={names} />
);

export type Estimate = RowInterval &
  Pick<BoardEntry, "score" | "rough"> &
  Partial<Pick<BoardEntry, "mean" | "aggregates">> & { spread?: number | null; computed?: boolean };

const approximate = ({ intervalMethod, aggregates = null }: Estimate) =>
  isApproximate({ intervalMethod, aggregates });

export function EstimateCell({ board, figure }: { board: Shown; figure: Estimate | undefined }) {
  if (!figure) return <td className="number">{NONE}</td>;
  const { score, low, spread, mean = null } = figure;
  return (
    <td className="number">
      <span className="font-medium">{formatScore(score, board.unit)}</span>
      {mean !== null && statK(statOf(board)) !== null && (
        <span className="text-xs text-muted"> mean {formatScore(mean, board.unit)}</span>
      )}
      <span className="block text-xs text-muted">
        {low === null && spread ? (
          `± ${formatScore(spread, board.unit)} as published`
        ) : (
          <Bounds board={board} row={figure} approximate={approximate(figure)} />
        )}
      </span>
    </td>
  );
}

/** Turns each column's lines into a row for each line, with null where it does not hold. */
export function linesAcross(columns: BaselineLine[][]) {
  const distinct = new Map(columns.flat().map((line) => [line.id, line]));
  return [...distinct.values()].map((line) => ({
    line,
    values: columns.map((lines) => lines.find(({ id }) => id === line.id)?.score ?? null),
  }));
}

/** The foot of a table: a row for each line. */
export function LineRows({ columns, board }: { columns: BaselineLine[][]; board: Pick<Shown, "unit"> }) {
  return linesAcross(columns).map(({ line, values }) => (
    <tr key={line.id} className="bg-well text-muted">
      <th scope="row" className="sticky left-0 bg-well">
        {line.label}
      </th>
      {values.map((value, index) => (
        <td key={index} className="number">
          {value === null ? NONE : formatScore(value, board.unit)}
        </td>
      ))}
    </tr>
  ));
}

export function intervalKeys(board: Shown, figures: Estimate[], upright = false): LegendKey[] {
  const methods = new Set(figures.flatMap(({ intervalMethod }) => intervalMethod ?? []));
  const rough = figures.some((figure) => figure.rough) ? ` (rough under ${MAX_ROUGH_TASKS + 1} tasks)` : "";
  const inexact = figures.some(approximate) ? " (approximate)" : "";
  // A published share need not be of tasks: an audit counts papers.
  const wilson = figures.some(({ computed }) => computed === false)
    ? `${formatShare(board.interval.level)} interval, ${INTERVALS.wilson.name} over the cases counted`
    : nameInterval(board, "wilson") + inexact;
  return [...methods].map((method) =>
    intervalKey(method === "wilson" ? wilson : nameInterval(board, method) + rough, upright),
  );
}
