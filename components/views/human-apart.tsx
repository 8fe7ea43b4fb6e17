import { formatScore, NONE } from "@/lib/boards/format";
import type { apartFrom } from "@/lib/boards/views-lines";
import { OWN_SCORE, type Panel } from "@/lib/contracts/published";
import { ChartFigure } from "../charts/chart-figure";
import { DotPlot } from "../charts/dot-plot";
import { HUMAN, LEADING, markKey } from "../charts/symbols";
import { Table } from "../ui/table";
import { LineEvidence } from "./line-notes";
import { Heads, RowHead } from "./parts";
import type { Scope } from "./scope";

type Props = ReturnType<typeof apartFrom>[number] & { scope: Scope; panel: Panel };

/** A human result that was measured on other tasks than the agents were, in a chart of its own. */
export function HumanApart({ scope: { benchmark, board }, panel, result, figures }: Props) {
  const { label, scope, apart, beside, score, spread, source } = result;
  const title = `Apart: ${label}`;
  const about = `This result is kept off the chart above. ${apart}`;
  const paired = beside.length > 0 && result.measure === OWN_SCORE && board.unit === panel.unit;
  const groups = [
    { title: `${panel.title}, people only`, dots: figures.map((figure) => ({ ...figure, human: true })) },
    ...(paired
      ? [
          {
            title: "The whole score, on the same tasks",
            dots: [
              { label, score, spread, human: true },
              ...beside.map((agent) => ({ ...agent, spread: null })),
            ],
          },
        ]
      : []),
  ];
  return (
    <ChartFigure
      title={title}
      about={about}
      caption={`${benchmark.name}. These figures cover ${scope} only.`}
      legend={[
        markKey({ ...LEADING, colour: HUMAN }, label),
        ...(paired ? [markKey(LEADING, "An agent on the same tasks")] : []),
      ]}
      table={
        <Table label={title}>
          <Heads first={`On ${scope}`} names={["Figure", "Published ±"]} />
          <tbody>
            {groups.flatMap(({ dots }, group) =>
              dots.map((dot, index) => (
                <tr key={`${group} ${index}`}>
                  <RowHead label={group === 0 ? `${label}: ${dot.label}` : `${dot.label}: whole score`} />
                  <td className="number">{formatScore(dot.score, panel.unit)}</td>
                  <td className="number">{dot.spread ? formatScore(dot.spread, panel.unit) : NONE}</td>
                </tr>
              )),
            )}
          </tbody>
        </Table>
      }
      notes={
        <div className="max-w-4xl text-[0.8125rem] text-muted">
          <LineEvidence {...result} human sources={[source]} />
        </div>
      }
    >
      <DotPlot
        facets={groups.map((group) => ({ ...group, lines: [] }))}
        label={`On ${scope}`}
        unit={panel.unit}
        origin={panel.range?.[0]}
      />
    </ChartFigure>
  );
}
