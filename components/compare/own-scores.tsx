import type { Board } from "@/lib/contracts/api/boards";
import { entryAddress } from "../board/view";
import { ChartFigure } from "../charts/chart-figure";
import { DotPlot } from "../charts/dot-plot";
import { LEADING, lineKeys, markKey } from "../charts/symbols";
import { Table } from "../ui/table";
import { LineEvidence, LineNotes } from "../views/line-notes";
import { EstimateCell, Heads, intervalKeys, LineRows, RowHead } from "../views/parts";
import { named, scoreLabel } from "../views/scope";
import type { ComparedSide } from "./pair";

const TITLE = "Their own scores";

/** The compared entries as the standings show them, and the evidence for whatever they were set against. */
export function OwnScores({ board, sides }: { board: Board; sides: ComparedSide[] }) {
  const dots = sides.flatMap(({ id, label, human }) => {
    const row = board.entries.find((each) => each.id === id);
    return row && row.score !== null
      ? [{ ...row, score: row.score, label, human, href: entryAddress(board, id) }]
      : [];
  });
  const lines = named(board.baselines);
  const apart = board.humanResults.filter(({ slug, apart }) => apart && sides.some(({ id }) => id === slug));
  const notes = (
    <>
      <LineNotes board={board} lines={lines} />
      <div className="max-w-4xl space-y-1.5 text-[0.8125rem] text-muted empty:hidden">
        {apart.map((result) => (
          <LineEvidence key={result.slug} {...result} human sources={[result.source]} />
        ))}
      </div>
    </>
  );
  if (dots.length === 0) return <div className="space-y-3">{notes}</div>;
  const what =
    "Each entry over all tasks, with its own interval. Two of these can overlap while the paired test still tells them apart.";
  return (
    <ChartFigure
      title={TITLE}
      about={what}
      caption={`${board.benchmark.name}. ${what}`}
      legend={[markKey(LEADING, scoreLabel(board)), ...intervalKeys(board, dots), ...lineKeys(lines)]}
      table={
        <Table label={TITLE}>
          <Heads names={[scoreLabel(board)]} />
          <tbody>
            {dots.map((dot) => (
              <tr key={dot.id}>
                <RowHead label={dot.label} href={dot.href} />
                <EstimateCell board={board} figure={dot} />
              </tr>
            ))}
            <LineRows board={board} columns={[lines]} />
          </tbody>
        </Table>
      }
      notes={notes}
    >
      <DotPlot
        facets={[{ title: board.benchmark.name, dots, lines }]}
        label={scoreLabel(board)}
        unit={board.unit}
      />
    </ChartFigure>
  );
}
