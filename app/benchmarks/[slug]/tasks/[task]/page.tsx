import { BoardSources } from "@/components/board/board-notes";
import { UnauditedMark } from "@/components/board/grading-marks";
import { HowGraded } from "@/components/task/grading";
import { Origin, TaskVersions } from "@/components/task/history";
import { Instruction } from "@/components/task/instruction";
import { MetricTable } from "@/components/task/metric-table";
import { RetiredTask } from "@/components/task/retired-task";
import { Sources } from "@/components/task/sources";
import { GraderMark } from "@/components/task/task-list";
import { TaskResults } from "@/components/task/task-results";
import { VersionBadge } from "@/components/task/version-badge";
import { Badge } from "@/components/ui/badge";
import { Column } from "@/components/ui/columns";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { orNotFound, publicPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getBenchmark, getTask } from "@/lib/services/benchmarks/get";
import { getBoard } from "@/lib/services/boards/get";
import { getTaskHistory } from "@/lib/services/task-history/get";

export default async function TaskPage(input: PageInput) {
  const params = await paramsOf(endpoints.getTask.params, input);
  const { ctx } = await publicPage();
  const history = await orNotFound(getTaskHistory(ctx, params.slug, params.task));
  if (history.retired) return <RetiredTask history={history} />;
  const task = await orNotFound(getTask(ctx, params.slug, params.task));
  const benchmark = await getBenchmark(ctx, params.slug);
  const board = await getBoard(ctx, params.slug, {});
  const { runnable } = benchmark;
  const marked = task.subtasks.some(({ metrics }) =>
    metrics.some((each) => (each.baseline ?? each.reference) !== null),
  );

  return (
    <>
      <PageHeader
        title={task.title}
        tabTitle={`${task.title} · ${task.benchmark.name}`}
        description={task.summary || undefined}
        trail={[{ href: `/benchmarks/${params.slug}`, label: task.benchmark.name }]}
      >
        {task.summary && <p>{task.summary}</p>}
        <p className="flex flex-wrap gap-1.5">
          {task.category && <Badge>{task.category}</Badge>}
          {runnable ? (
            <>
              <GraderMark task={task} />
              {task.grading?.trustsLogs && <UnauditedMark />}
              {history.heldOut && (
                <Badge means="What would give this task away is withheld from the public: its instruction, and its runs’ trajectories.">
                  held out
                </Badge>
              )}
              <VersionBadge hash={task.version} />
            </>
          ) : (
            <Badge means="This portal describes the task and runs no agent on it. Its instruction, files and grader stay with its authors.">
              not run here
            </Badge>
          )}
        </p>
      </PageHeader>
      <div className="grid grid-cols-1 items-start gap-10 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <Column>
          {runnable && !task.instructionWithheld && (
            <Section title="Instruction" about="What the agent is given, word for word.">
              <Instruction markdown={task.instruction} />
            </Section>
          )}
          {runnable && task.instructionWithheld && (
            <Section title="Instruction">
              <p className="text-sm text-muted">
                {history.heldOut
                  ? "This task is held out, so what the agent is told is not shown."
                  : "The agent is given its authors’ own text, which this portal does not republish."}
              </p>
            </Section>
          )}
          {task.grading && <HowGraded grading={task.grading} />}
          <TaskResults board={board} task={task.slug} />
          {!runnable && <Sources task={task} unit={board.unit} />}
          {benchmark.about.sources.length > 0 && <BoardSources benchmark={benchmark} />}
        </Column>
        <Column>
          <Section title="Sub-tasks" about={marked && "Raw values, in each metric’s own unit."}>
            <MetricTable subtasks={task.subtasks} columns={marked ? undefined : []} />
          </Section>
          {runnable && <Sources task={task} unit={board.unit} />}
          <Origin history={history} />
          {(runnable || history.periods.length > 1) && <TaskVersions history={history} />}
        </Column>
      </div>
    </>
  );
}
