import { HoldoutSwitch } from "@/components/drafts/holdout-switch";
import { curatedPath, TASKS_TRAIL } from "@/components/drafts/paths";
import { PublishedActions, PublishedCheck } from "@/components/drafts/published-actions";
import { DraftStateBadge } from "@/components/drafts/state-badge";
import { ManualLink } from "@/components/manual/manual-link";
import { TaskVersions } from "@/components/task/history";
import { MetricTable } from "@/components/task/metric-table";
import { VersionBadge } from "@/components/task/version-badge";
import { Column, Columns } from "@/components/ui/columns";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { orNotFound } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getCuratedTask } from "@/lib/services/task-history/curation";
import { maintainersPage } from "../../../../access";

export default async function CuratedTaskPage(input: PageInput) {
  const { slug: benchmark, task } = await paramsOf(endpoints.getTask.params, input);
  const { ctx, actor } = await maintainersPage(curatedPath(benchmark, task));
  const { history, check, draftId } = await orNotFound(getCuratedTask(ctx, actor, benchmark, task));
  const { retired, heldOut, last } = history;
  const { version, runnable } = last;

  return (
    <>
      <PageHeader
        title={last.title}
        trail={TASKS_TRAIL}
        marks={
          <>
            <DraftStateBadge state={retired ? "retired" : "published"} />
            {runnable && <VersionBadge hash={version} />}
          </>
        }
        actions={<PublishedActions {...{ benchmark, task, retired, runnable, draftId }} />}
      >
        <p>
          <code>{task}</code>, of {history.benchmark.name}.{" "}
          <Link href={`/benchmarks/${benchmark}/tasks/${task}`} className="link">
            See its public page
          </Link>
          .
        </p>
      </PageHeader>
      <Columns>
        <Column>
          {runnable ? (
            <>
              <PublishedCheck {...{ benchmark, task, version, check }} />
              <HoldoutSwitch {...{ benchmark, task, heldOut }} />
            </>
          ) : (
            <Notice title="This portal only describes the task">
              <p>
                It has no files of it to check or edit, and no agent can run it here until you{" "}
                <ManualLink page="hosting">push the benchmark’s checkout</ManualLink>.
              </p>
            </Notice>
          )}
        </Column>
        <Column>
          <TaskVersions history={history} />
          <Section title="Sub-tasks">
            <MetricTable subtasks={last.subtasks} />
          </Section>
        </Column>
      </Columns>
    </>
  );
}
