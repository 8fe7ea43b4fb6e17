import { ReviewNotice } from "@/components/integrity/review-notice";
import { AttemptCard } from "@/components/run/attempt-card";
import { GradeHistory } from "@/components/run/grade-history";
import { GradingIncomplete, GradingNotes } from "@/components/run/grading-notes";
import { LabOnly } from "@/components/run/lab-only";
import { ModelUse } from "@/components/run/model-use";
import { RunFigures } from "@/components/run/run-figures";
import { RunHeader } from "@/components/run/run-header";
import { RunLineage } from "@/components/run/run-lineage";
import { RunLog } from "@/components/run/run-log";
import { RunResults } from "@/components/run/run-results";
import { RunState } from "@/components/run/run-state";
import { ScoreOverTime } from "@/components/run/score-over-time";
import { StageList } from "@/components/run/stage-list";
import { TestList } from "@/components/run/test-list";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Columns } from "@/components/ui/columns";
import { Empty } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { byId } from "@/lib/contracts/api/shared";
import { isFinal } from "@/lib/contracts/status";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRunReview } from "@/lib/services/integrity/run";
import { getRun } from "@/lib/services/runs/get";

export default async function RunPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const { stages, overTime, tests } = run.grading;

  return (
    <>
      <div className="space-y-5">
        <RunHeader run={run} tab="overview" />
        {!run.inspects && <RunFigures run={run} />}
        <GradingIncomplete run={run} />
        <RunState run={run} />
        <ReviewNotice id={id} review={await getRunReview(ctx, actor, id)} />
        <RunLineage run={run} />
        {!isFinal(run.status) && <AutoRefresh />}
      </div>
      <Section title="Log">
        {run.canManage ? (
          // A held run's log has ended, and goes on when the run is released.
          <RunLog key={String(run.status === "infrastructure")} run={id} className="max-h-128" />
        ) : (
          <LabOnly what="the log" />
        )}
      </Section>
      {stages.length > 0 && (
        <Section title="Stages" about="A self-review is the agent’s own judgment, and no part of its grade.">
          <StageList turns={stages} />
        </Section>
      )}
      {overTime && <ScoreOverTime run={run} overTime={overTime} />}
      <GradeHistory run={run} />
      {run.spending && (
        <Section title="Model use">
          <ModelUse spending={run.spending} maySpendOutside={run.maySpendOutside} />
        </Section>
      )}
      <Columns>
        {!run.inspects && (
          <Section title="Results">
            <RunResults run={run} />
            <GradingNotes grading={run.grading} audited={run.marks.audited} />
            {tests && tests.length > 0 && <TestList tests={tests} />}
          </Section>
        )}
        <Section title="Attempts">
          {run.attempts.map((attempt) => (
            <AttemptCard key={attempt.id} attempt={attempt} />
          ))}
          {run.attempts.length === 0 && <Empty>No runner has taken this run.</Empty>}
        </Section>
      </Columns>
    </>
  );
}
