import { TERMS } from "@/components/board/glossary";
import { AttemptCard } from "@/components/run/attempt-card";
import { ReleaseButton } from "@/components/run/release-button";
import { RunLog } from "@/components/run/run-log";
import { RunResults } from "@/components/run/run-results";
import { StatusLabel } from "@/components/run/status-label";
import { SubmissionMarks } from "@/components/submission/submission-marks";
import { trailTo } from "@/components/submission/trail";
import { AutoRefresh } from "@/components/ui/auto-refresh";
import { Columns } from "@/components/ui/columns";
import { Figure, Figures } from "@/components/ui/figures";
import { formatShare } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { Empty, Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Section } from "@/components/ui/section";
import { Term } from "@/components/ui/term";
import { formatScore } from "@/lib/boards/format";
import { byId } from "@/lib/contracts/api/shared";
import { isCounted, isFinal } from "@/lib/contracts/status";
import { orNotFound, personalPage } from "@/lib/http/page";
import { paramsOf, type PageInput } from "@/lib/http/page-input";
import { getRun } from "@/lib/services/runs/get";

export default async function RunPage(input: PageInput) {
  const { id } = await paramsOf(byId, input);
  const { ctx, actor } = await personalPage();
  const run = await orNotFound(getRun(ctx, actor, id));
  const { submission, status } = run;

  return (
    <>
      <div className="space-y-5">
        <PageHeader
          title={`Run ${run.number} on ${run.task}`}
          trail={[
            ...trailTo(submission),
            { href: `/submissions/${submission.id}?run=${id}`, label: "Submission" },
          ]}
          marks={
            <>
              <StatusLabel status={status} explained />
              <SubmissionMarks submission={submission} />
            </>
          }
          actions={run.canRelease && <ReleaseButton id={id} />}
        >
          <p>
            <Link href={`/benchmarks/${submission.benchmark.slug}/tasks/${run.task}`} className="link">
              {run.title}
            </Link>
            , version <code>{run.taskVersion.slice(0, 8)}</code>, <Term means={TERMS.seed}>seed</Term>{" "}
            <code>{run.seed}</code>
          </p>
        </PageHeader>
        <Figures>
          <Figure
            name={<Term means={TERMS.primary}>Score</Term>}
            note={isCounted(status) && run.score === null && "counts as missing"}
          >
            {formatScore(run.score)}
          </Figure>
          <Figure name={<Term means={TERMS.completion}>Completion</Term>}>
            {formatShare(run.completion)}
          </Figure>
        </Figures>
        {run.detail && <Notice>{run.detail}</Notice>}
        {!isFinal(status) && <AutoRefresh />}
      </div>
      <Columns>
        <Section title="Results">
          <RunResults run={run} />
        </Section>
        <Section title="Attempts">
          {run.attempts.map((attempt) => (
            <AttemptCard key={attempt.id} attempt={attempt} />
          ))}
          {run.attempts.length === 0 && <Empty>No runner has taken this run.</Empty>}
        </Section>
      </Columns>
      <Section title="Log">
        {run.canManage ? (
          // A held run's log has ended, and goes on when the run is released.
          <RunLog key={String(status === "infrastructure")} run={id} className="max-h-128" />
        ) : (
          <Empty>Only the lab that submitted it can read the log. If that is yours, sign in.</Empty>
        )}
      </Section>
    </>
  );
}
