import type { SnapshotSummary } from "@/lib/contracts/api/exports";
import { statName } from "@/lib/exports/wording";
import { Link } from "../ui/link";
import { Table } from "../ui/table";
import { Time } from "../ui/time";

export function SnapshotList({ snapshots }: { snapshots: SnapshotSummary[] }) {
  return (
    <Table label="Snapshots">
      <thead>
        <tr>
          {["Snapshot", "Made", "Statistic", "Interval", "Track"].map((head) => (
            <th key={head} scope="col">
              {head}
            </th>
          ))}
          <th scope="col" className="text-right">
            Entries
          </th>
        </tr>
      </thead>
      <tbody>
        {snapshots.map((snapshot) => (
          <tr key={snapshot.id}>
            <th scope="row">
              <Link href={`/snapshots/${snapshot.id}`} className="link font-mono">
                {snapshot.id.slice(0, 8)}
              </Link>
            </th>
            <td>
              <Time at={snapshot.createdAt} />
            </td>
            <td>{statName(snapshot)}</td>
            <td>{snapshot.interval}</td>
            <td>{snapshot.track ?? "all"}</td>
            <td className="text-right">{snapshot.entries}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
