import { formatScore } from "@/lib/boards/format";
import type { RunView } from "@/lib/contracts/api/runs";
import { isCounted } from "@/lib/contracts/status";
import { MetricTable, TARGET_COLUMNS } from "../task/metric-table";
import { formatRaw } from "../ui/format";
import { Term } from "../ui/term";

const NORMALIZED =
  "The raw value on the board’s common scale, where higher is always better. A sub-task’s score is the mean of its scored metrics.";

export function RunResults({ run }: { run: RunView }) {
  const hasTargets = run.subtasks.some(({ metrics }) =>
    metrics.some(({ baseline, reference }) => baseline !== null || reference !== null),
  );
  return (
    <MetricTable
      subtasks={run.subtasks}
      columns={[
        {
          head: <Term means={NORMALIZED}>Score</Term>,
          cell: ({ normalized }) => formatScore(isCounted(run.status) ? normalized : null, run.unit),
        },
        {
          head: "This run",
          cell: ({ raw }) =>
            raw === null && isCounted(run.status) ? (
              <span className="text-alarm">no result</span>
            ) : (
              <strong className="font-semibold">{formatRaw(raw)}</strong>
            ),
        },
        ...(hasTargets ? TARGET_COLUMNS : []),
      ]}
    />
  );
}
