import type { TaskHistory } from "@/lib/contracts/task-history";
import { Badge } from "../ui/badge";
import { Columns } from "../ui/columns";
import { PageHeader } from "../ui/page-header";
import { Origin, TaskVersions } from "./history";

/** Old editions and snapshots still link here. */
export function RetiredTask({ history }: { history: TaskHistory }) {
  const { benchmark, last } = history;
  return (
    <>
      <PageHeader
        title={last.title}
        trail={[{ href: `/benchmarks/${benchmark.slug}`, label: benchmark.name }]}
        marks={<Badge>retired</Badge>}
      >
        {last.summary && <p>{last.summary}</p>}
        <p>This task is no longer on the board. Its results are in the editions that held it.</p>
      </PageHeader>
      <Columns>
        <TaskVersions history={history} />
        <Origin history={history} />
      </Columns>
    </>
  );
}
