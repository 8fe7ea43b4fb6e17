import { formatScore } from "@/lib/boards/format";
import type { BenchmarkView, EntryView } from "@/lib/contracts/api/boards";
import { statLabel } from "@/lib/scoring";
import { Bounds, isApproximate, type RowInterval } from "../board/bounds";
import { statOf, type Shown } from "../board/view";
import { Section } from "../ui/section";
import { Table } from "../ui/table";

interface SideFigure extends RowInterval {
  name: string;
  score: number;
  spread?: number | null;
  computed?: boolean;
}

/** Figures that stand beside the score: by category of tasks, and for each of the benchmark's panels. */
export function SideFigures({
  benchmark,
  entry: { board, row },
}: {
  benchmark: BenchmarkView;
  entry: EntryView;
}) {
  return (
    <div className="-mt-10 gap-x-12 *:break-inside-avoid *:pt-10 empty:hidden lg:columns-2">
      <FigureTable
        title="By category"
        head="Category"
        board={board}
        approximate={isApproximate(row)}
        figures={row.categories.map((figure) => ({ ...figure, name: figure.category }))}
      />
      {benchmark.about.panels.map(({ slug, title, unit, measures }) => (
        <FigureTable
          key={slug}
          title={title}
          head="Measure"
          board={{ ...board, unit }}
          figures={measures.flatMap(({ key, label }) =>
            row.measures
              .filter(({ measure }) => measure === key)
              .map((figure) => ({ ...figure, name: label })),
          )}
        />
      ))}
    </div>
  );
}

interface Props {
  title: string;
  head: string;
  board: Shown;
  figures: SideFigure[];
  approximate?: boolean;
}

function FigureTable({ title, head, board, figures, approximate }: Props) {
  if (figures.length === 0) return null;
  const published = figures.every(({ computed }) => computed === false);
  return (
    <Section title={title}>
      <Table label={title}>
        <thead>
          <tr>
            <th scope="col">{head}</th>
            <th scope="col" className="number">
              {published ? "As published" : statLabel(statOf(board))}
            </th>
            <th scope="col" className="number">
              Interval
            </th>
          </tr>
        </thead>
        <tbody>
          {figures.map((figure, index) => (
            <tr key={index}>
              <th scope="row" className="w-full">
                {figure.name}
                {!published && figure.computed === false && (
                  <span className="text-muted"> (as published)</span>
                )}
              </th>
              <td className="number font-semibold">{formatScore(figure.score, board.unit)}</td>
              <td className="number text-muted">
                {figure.low === null && figure.spread ? (
                  `published ± ${formatScore(figure.spread, board.unit)}`
                ) : (
                  <Bounds board={board} row={figure} approximate={approximate} />
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
