import type { ReactNode } from "react";
import { formatScore } from "@/lib/boards/format";
import { findView, viewsOf } from "@/lib/boards/views";
import { figureOn, linesOn } from "@/lib/boards/views-lines";
import { counted } from "@/lib/contracts/amounts";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { OWN_SCORE } from "@/lib/contracts/published";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { SourcesOfLine } from "./evidence";
import { nameLine } from "./view";

interface Props {
  benchmark: BenchmarkView;
  board: Board;
}

/** Each line of the board with its evidence, and the human results that cannot be one. */
export function HumanResults({ benchmark, board }: Props) {
  const apart = board.humanResults.filter((result) => result.apart !== null);
  const lines = board.baselines.toSorted((a, b) => Number(b.human) - Number(a.human));
  return (
    <div className="grid grid-cols-1 gap-3 empty:hidden md:grid-cols-2">
      {apart.map((result) => (
        <Apart key={result.slug} {...{ benchmark, board, result }} />
      ))}
      {lines.map((line) => (
        <Card
          key={line.id}
          human={line.human}
          name={nameLine(line)}
          figure={formatScore(line.score, board.unit)}
        >
          <SourcesOfLine {...line} scope={`All ${counted(line.tasks.length, "task")}`} />
          <p className="text-[0.8125rem] text-muted empty:hidden">
            {board.humanResults.find(({ slug }) => slug === line.id)?.note}
          </p>
        </Card>
      ))}
    </div>
  );
}

function Apart({ benchmark, board, result }: Props & { result: Board["humanResults"][number] }) {
  const panel =
    result.measure === OWN_SCORE
      ? undefined
      : benchmark.about.panels.find(({ measures }) => measures.some(({ key }) => key === result.measure));
  const view = panel && viewsOf(benchmark, board).find(({ slug }) => findView(benchmark, slug) === panel);
  const unit = panel?.unit ?? board.unit;
  const { beside, spread } = result;
  const comparable = linesOn(board, result.measure).some(({ id }) => id === result.slug);
  const figureOf = figureOn(board, result.measure);
  const [best] = board.entries
    .flatMap((row) => {
      const figure = comparable && !row.people && figureOf(row);
      return figure ? { entry: row.entry, score: figure.score } : [];
    })
    .sort((a, b) => b.score - a.score);
  return (
    <Card
      name={result.label}
      figure={formatScore(result.score, unit) + (spread ? ` ± ${formatScore(spread, unit)}` : "")}
      mark={<Badge>not comparable with the standings</Badge>}
      human
      wide
    >
      <div className="grid grid-cols-1 gap-x-12 gap-y-4 md:grid-cols-2">
        <div className="space-y-3 text-sm">
          <p>
            {result.apart}
            {best &&
              ` Measured that way, the highest agent is ${best.entry}, with ${formatScore(best.score, unit)}.`}
          </p>
          {beside.length > 0 && (
            <table className="data-table [&_:is(th,td)]:px-0 [&_:is(th,td)]:py-1.5">
              <caption className="pb-1.5 text-left text-xs font-medium text-muted">On the same tasks</caption>
              <tbody>
                {[result, ...beside].map(({ label, score }, index) => (
                  <tr key={index}>
                    <th scope="row">{label}</th>
                    <td className="text-right font-semibold whitespace-nowrap">{formatScore(score, unit)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
          {view && (
            <Link href={`/benchmarks/${benchmark.slug}/views/${view.slug}`} className="link block w-fit">
              See it beside the agents: {view.title}
            </Link>
          )}
        </div>
        <div className="space-y-3">
          <SourcesOfLine {...result} human sources={[result.source]} />
          {result.note && <p className="text-[0.8125rem] text-muted">{result.note}</p>}
        </div>
      </div>
    </Card>
  );
}

interface CardProps {
  name: string;
  figure: string;
  mark?: ReactNode;
  human: boolean;
  wide?: boolean;
  children: ReactNode;
}

function Card({ name, figure, mark, human, wide, children }: CardProps) {
  return (
    <article className={`card space-y-3 p-4 sm:p-5 ${wide ? "md:col-span-2" : ""}`}>
      <div className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
        <span className={`text-2xl font-semibold tracking-tight ${human ? "text-human" : ""}`}>{figure}</span>
        <h3 className="min-w-0 font-semibold">{name}</h3>
        {mark}
      </div>
      {children}
    </article>
  );
}
