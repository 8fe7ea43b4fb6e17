import type { QueuedRun, RunBrief } from "@/lib/contracts/api/queue";
import { Badge } from "../ui/badge";
import { Notice } from "../ui/notice";
import { Row, Rows } from "../ui/rows";
import { Table } from "../ui/table";
import { RunLink } from "./run-link";

const whose = ({ lab, benchmark, track }: RunBrief) => `${lab.name} · ${benchmark}, ${track}`;

/** One table for the runs that can be served, and one for each reason that others cannot. */
export function QueueList({ runs }: { runs: QueuedRun[] }) {
  return [...new Set(runs.map(({ waiting }) => waiting))].map((waiting) => (
    <div key={waiting ?? ""} className="space-y-3">
      {waiting && <Notice title="These runs cannot start yet">{waiting}</Notice>}
      <Table label={waiting ?? "Runs that wait for a free runner"}>
        <thead>
          <tr>
            <th className="number w-0">Place</th>
            <th>Run, lab and track</th>
          </tr>
        </thead>
        <tbody>
          {runs
            .filter((run) => run.waiting === waiting)
            .map((run) => (
              <tr key={run.id}>
                <td className="number">{run.position}</td>
                <td>
                  <RunLink run={run} />
                  <p className="text-muted wrap-anywhere">{whose(run)}</p>
                </td>
              </tr>
            ))}
        </tbody>
      </Table>
    </div>
  ));
}

export function StalledList({ runs }: { runs: RunBrief[] }) {
  return (
    <Rows>
      {runs.map((run) => (
        <Row key={run.id} title={<RunLink run={run} />} detail={whose(run)}>
          {run.status === "paused" ? <Badge>paused</Badge> : <Badge alarm>held</Badge>}
        </Row>
      ))}
    </Rows>
  );
}
