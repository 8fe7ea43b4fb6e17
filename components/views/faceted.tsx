import type { ReactNode } from "react";
import type { BaselineLine } from "@/lib/boards/views-lines";
import type { Board } from "@/lib/contracts/api/boards";
import type { Unit } from "@/lib/contracts/published";
import { ChartFigure } from "../charts/chart-figure";
import { DotPlot } from "../charts/dot-plot";
import { LEADING, lineKeys, markKey } from "../charts/symbols";
import { Table } from "../ui/table";
import { LeftOut } from "./absences";
import { LineNotes } from "./line-notes";
import { entryPages, withPager } from "./paging";
import { EstimateCell, Heads, intervalKeys, LineRows, RowHead, type Estimate } from "./parts";
import { captionOf, type LabelledEntry, type Scope } from "./scope";

export interface Aspect {
  title: string;
  figureOf: (row: LabelledEntry) => Estimate | undefined;
  lines: BaselineLine[];
}

interface Props {
  scope: Scope;
  title: string;
  about: string;
  aspects: Aspect[];
  /** Names the axis. */
  label: string;
  unit: Unit;
  origin?: number | undefined;
  /** Those to account for, each with why it would be missing here. */
  humanResults?: Board["humanResults"];
  pager?: ReactNode;
  notes?: ReactNode;
}

export const hasAny = (aspects: Aspect[]) => (row: LabelledEntry) =>
  aspects.some(({ figureOf }) => figureOf(row));

/** The same entries by several categories or measures: a small chart and a column for each. */
export function Faceted({
  scope,
  title,
  about,
  aspects,
  label,
  unit,
  origin,
  humanResults = scope.board.humanResults,
  pager,
  notes,
}: Props) {
  const { rows } = scope;
  const board = { ...scope.board, unit, humanResults };
  const entries = withPager(scope, rows.filter(hasAny(aspects)), entryPages(20));
  const lines = aspects.flatMap((aspect) => aspect.lines);
  const facets = aspects.map(({ title, figureOf, lines }) => ({
    title,
    lines,
    dots: entries.items.flatMap((row) => {
      const figure = figureOf(row);
      if (!figure || figure.score === null) return [];
      return [
        { ...figure, score: figure.score, label: row.label, href: row.href, human: row.people !== null },
      ];
    }),
  }));
  const dots = facets.flatMap((facet) => facet.dots);

  return (
    <ChartFigure
      title={title}
      about={about}
      caption={captionOf(scope, about + entries.part)}
      legend={[markKey(LEADING, label), ...intervalKeys(board, dots), ...lineKeys(lines)]}
      controls={
        <>
          {entries.pager}
          {pager}
        </>
      }
      table={
        <Table label={title}>
          <Heads names={aspects.map((aspect) => aspect.title)} />
          <tbody>
            {entries.items.map((row) => (
              <tr key={row.id}>
                <RowHead label={row.label} href={row.href} />
                {aspects.map(({ figureOf }, index) => (
                  <EstimateCell key={index} board={board} figure={figureOf(row)} />
                ))}
              </tr>
            ))}
            <LineRows board={board} columns={aspects.map((aspect) => aspect.lines)} />
          </tbody>
        </Table>
      }
      notes={
        <>
          {notes}
          <LineNotes board={board} lines={lines} />
          <LeftOut
            rows={rows.filter((row) => !hasAny(aspects)(row))}
            why="with none of these figures under this statistic"
          />
        </>
      }
    >
      <DotPlot facets={facets} label={label} unit={unit} origin={origin} />
    </ChartFigure>
  );
}
