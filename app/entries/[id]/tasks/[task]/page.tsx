import { JudgedMark, UnauditedMark } from "@/components/board/grading-marks";
import { PROVENANCE_WORDS } from "@/components/board/provenances";
import { SourceLink } from "@/components/board/source-link";
import { RunTests } from "@/components/entry/run-tests";
import { TaskFigures } from "@/components/entry/task-figures";
import { PublishedValues, RunMeasures, RunValues } from "@/components/entry/task-sections";
import { Sources } from "@/components/task/sources";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Empty } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";
import { getEntry } from "@/lib/services/entries/get";
import { getEntryTask } from "@/lib/services/entries/get-task";

export default async function EntryTaskPage(input: PageInput) {
  const params = await paramsOf(endpoints.getEntryTask.params, input);
  const { ctx, actor } = await personalPage();
  const found = await orNotFound(getEntryTask(ctx, actor, params.id, params.task));
  const { entry, task, runs, aggregates, unit } = found;
  const benchmark = await getBenchmark(ctx, task.benchmark.slug);
  const board = `/benchmarks/${benchmark.slug}`;
  const provenance = PROVENANCE_WORDS[entry.provenance];
  const unaudited = task.grading?.trustsLogs && (await getEntry(ctx, actor, entry.id, {})).row.unaudited;
  const place = benchmark.tasks.findIndex(({ slug }) => slug === task.slug);
  const neighbour = (step: number, label: string) => {
    const other = benchmark.tasks[place + step];
    return (
      other && (
        <Link
          href={`/entries/${entry.id}/tasks/${other.slug}`}
          title={other.title}
          className="button max-sm:px-2.5"
        >
          {label}
        </Link>
      )
    );
  };

  return (
    <>
      <div className="space-y-5">
        <PageHeader
          title={task.title}
          tabTitle={`${entry.entry} on ${task.title}`}
          trail={[
            { href: board, label: benchmark.name },
            { href: `/entries/${entry.id}`, label: entry.entry },
          ]}
          marks={
            <>
              <Badge means={provenance.means}>{provenance.name}</Badge>
              {entry.judges && <JudgedMark judges={entry.judges} />}
              {unaudited && <UnauditedMark />}
            </>
          }
          actions={
            <>
              {neighbour(-1, "Previous task")}
              {neighbour(1, "Next task")}
              <Link href={`${board}/tasks/${task.slug}`} className="button max-sm:px-2.5">
                About the task
              </Link>
            </>
          }
        >
          <p className="empty:hidden">{task.summary}</p>
          <p className="text-sm">
            What <span className="font-medium text-ink">{entry.entry}</span> scored on this task.{" "}
            {entry.source && (
              <>
                Source: <SourceLink {...entry.source} />
              </>
            )}
          </p>
        </PageHeader>
        <TaskFigures board={await getBoard(ctx, benchmark.slug, {})} found={found} />
      </div>
      {runs.length > 0 && <RunValues benchmark={benchmark} found={found} />}
      <RunTests runs={runs} task={task} />
      <RunMeasures benchmark={benchmark} found={found} />
      {aggregates.length > 0 && <PublishedValues benchmark={benchmark} found={found} />}
      {runs.length + aggregates.length === 0 && (
        <Empty>
          {entry.provenance === "reported"
            ? "Its source gives no figure for this task."
            : "It has no run on this task."}{" "}
          <Link href={`/entries/${entry.id}`} className="link">
            See what it has
          </Link>
          .
        </Empty>
      )}
      <Sources task={task} unit={unit} />
    </>
  );
}
