import { formatGap, NONE } from "@/lib/boards/format";
import type { Compared } from "@/lib/contracts/api/comparisons";
import { statWord } from "@/lib/scoring/view";
import { namePairedInterval } from "../board/view";
import { ChartFigure } from "../charts/chart-figure";
import { DotPlot } from "../charts/dot-plot";
import { intervalKey, LEADING, markKey } from "../charts/symbols";
import { Table } from "../ui/table";
import { Heads, RowHead } from "../views/parts";
import type { Pair } from "./pair";

const TITLE = "The paired difference";

export function PairedInterval({ board, pairs }: { board: Compared["board"]; pairs: Pair[] }) {
  const tested = pairs.flatMap((pair) => (pair.comparison ? [{ ...pair, ...pair.comparison }] : []));
  if (tested.length === 0) return null;
  const { unit } = board;
  const facets = [...new Set(tested.map(({ first }) => first))].map((first) => ({
    title: first.label,
    lines: [],
    dots: tested
      .filter((pair) => pair.first === first)
      .map(({ second, difference, low, high }) => ({
        label: `minus ${second.label}`,
        score: difference,
        low,
        high,
      })),
  }));
  const what =
    "Both sides are resampled on the same tasks, so difficulty cancels out. A lead needs the whole interval clear of zero.";
  return (
    <ChartFigure
      title={TITLE}
      about={what}
      caption={`${board.benchmark.name}. ${pairs.length === 1 ? pairs[0]!.sentence : what}`}
      legend={[
        markKey(LEADING, "Difference"),
        ...(tested.some(({ low }) => low !== null) ? [intervalKey(namePairedInterval(board), false)] : []),
      ]}
      table={
        <Table label={TITLE}>
          <Heads first="Pair" names={["Difference", "Interval", "Shared tasks", "Verdict"]} />
          <tbody>
            {tested.map(({ first, second, difference, low, high, tasks, verdict, rough }, index) => (
              <tr key={index}>
                <RowHead label={`${first.label} minus ${second.label}`} />
                <td className="number">{formatGap(difference, unit)}</td>
                <td className="number">
                  {low === null ? NONE : `${formatGap(low, unit)} to ${formatGap(high, unit)}`}
                </td>
                <td className="number">{tasks}</td>
                <td className="number">{verdict ? `${verdict}${rough ? " (rough)" : ""}` : "none"}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      }
    >
      <DotPlot
        facets={facets}
        label={`Difference in ${statWord(board.stat)}${unit === "percent" ? ", in percentage points" : ""}`}
        unit={unit}
        origin={0}
        format={formatGap}
      />
    </ChartFigure>
  );
}
