import { formatScore } from "@/lib/boards/format";
import type { GradingView } from "@/lib/contracts/api/grading";
import type { RunView } from "@/lib/contracts/api/runs";
import { ChartFigure } from "../charts/chart-figure";
import { PlotChart } from "../charts/late-charts";
import type { PlotPoint } from "../charts/plot";
import type { DrawnLine } from "../charts/scale";
import { LEADING, lineKeys, markKey, TRAILING } from "../charts/symbols";
import { formatDuration, formatShare } from "../ui/format";
import { Table } from "../ui/table";

const TITLE = "Score over time";
const ABOUT =
  "The workspace was graded as it stood at each checkpoint, after the agent had ended. Only the last workspace counts.";

type OverTime = NonNullable<GradingView["overTime"]>;
type Moment = OverTime["checkpoints"][number] & { name: string };

const pointsOf = (moments: Moment[]): PlotPoint[] =>
  moments.flatMap(({ usedSec, score, name }) => (score === null ? [] : { x: usedSec, y: score, name }));

const spanFor = (lastSec: number): [string, number] =>
  lastSec > 7200 ? ["Hours", 3600] : lastSec > 300 ? ["Minutes", 60] : ["Seconds", 1];

function linesOf({ baseline, reference }: OverTime): DrawnLine[] {
  const line = (score: number | null, kind: DrawnLine["kind"], label: string) =>
    score === null ? [] : [{ id: kind, kind, label, score, human: false }];
  return [...line(baseline, "baseline", "Baseline"), ...line(reference, "threshold", "Reference")];
}

export function ScoreOverTime({ run, overTime }: { run: RunView; overTime: OverTime }) {
  const { usedSec, score, completion, unit } = run;
  const during = overTime.checkpoints.map((checkpoint) => ({ ...checkpoint, name: "Checkpoint" }));
  const end =
    usedSec === null || run.status === "grading" ? [] : [{ usedSec, score, completion, name: "End" }];
  const moments = [...during, ...end];
  const lines = linesOf(overTime);
  const [span, seconds] = spanFor(moments.at(-1)!.usedSec);
  const scaled = (some: Moment[]) => pointsOf(some).map((point) => ({ ...point, x: point.x / seconds }));

  return (
    <ChartFigure
      title={TITLE}
      about={ABOUT}
      caption={`Run ${run.number} on ${run.task}. ${ABOUT}`}
      legend={[markKey(TRAILING, "Checkpoint"), markKey(LEADING, "End"), ...lineKeys(lines)]}
      table={
        <Table label={TITLE}>
          <thead>
            <tr>
              <th scope="col">Workspace</th>
              {["Time worked", "Score", "Completion"].map((head) => (
                <th key={head} scope="col" className="number">
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {moments.map((moment, index) => (
              <tr key={index}>
                <th scope="row">{moment.name}</th>
                <td className="number">{formatDuration(moment.usedSec * 1000)}</td>
                <td className="number">
                  {moment.score === null ? "no result" : formatScore(moment.score, unit)}
                </td>
                <td className="number">{formatShare(moment.completion)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      }
    >
      {pointsOf(moments).length === 0 ? (
        <p className="p-4 text-sm text-muted">No checkpoint held a valid result.</p>
      ) : (
        <PlotChart
          x={{ label: `${span} worked`, kind: "amount" }}
          y={{ label: "Score", unit }}
          lines={lines}
          series={[
            { look: LEADING, points: scaled(end) },
            { look: TRAILING, points: scaled(moments), join: "gapped" },
          ]}
        />
      )}
    </ChartFigure>
  );
}
