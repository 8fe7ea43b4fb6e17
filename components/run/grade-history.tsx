import { formatScore } from "@/lib/boards/format";
import type { RunView } from "@/lib/contracts/api/runs";
import { shortVersion } from "../task/version-badge";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Table } from "../ui/table";
import { StatusLabel } from "./status-label";

export function GradeHistory({ run: { grades, submission, unit } }: { run: RunView }) {
  if (grades.length < 2) return null;
  const board = `/benchmarks/${submission.benchmark.slug}`;
  const about = (
    <>
      Its task was corrected after it ran. The board’s{" "}
      <Link href={`${board}/changes`} className="link">
        changes
      </Link>{" "}
      say why.
    </>
  );
  return (
    <Section title="Grade history" about={about}>
      <div className="max-w-2xl">
        <Table label="Its grade on each edition">
          <thead>
            <tr>
              <th>Edition</th>
              <th>Task version</th>
              <th>Outcome</th>
              <th className="number">Score</th>
            </tr>
          </thead>
          <tbody>
            {grades.map(({ edition, taskVersion, status, score, current }) => (
              <tr key={edition}>
                <td className="whitespace-nowrap">
                  <Link href={`${board}/editions/${edition}`} className="link">
                    Edition {edition}
                  </Link>{" "}
                  {current && <Badge>counts now</Badge>}
                </td>
                <td>
                  <code>{shortVersion(taskVersion)}</code>
                </td>
                <td>
                  <StatusLabel status={status} />
                </td>
                <td className="number">{formatScore(score, unit)}</td>
              </tr>
            ))}
          </tbody>
        </Table>
      </div>
    </Section>
  );
}
