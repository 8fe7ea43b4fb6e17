import type { RunView } from "@/lib/contracts/api/runs";
import { TERMS } from "../board/glossary";
import { REVIEW_MEANINGS } from "../integrity/wording";
import { SubmissionMarks } from "../submission/submission-marks";
import { trailTo } from "../submission/trail";
import { shortVersion } from "../task/version-badge";
import { Badge } from "../ui/badge";
import { Link } from "../ui/link";
import { PageHeader } from "../ui/page-header";
import { TabStrip } from "../ui/tab-strip";
import { Term } from "../ui/term";
import { ReleaseButton } from "./release-button";
import { StatusLabel } from "./status-label";

const TABS = {
  overview: "Overview",
  rubric: "Rubric",
  paper: "Paper",
  trajectory: "Trajectory",
  files: "Files",
  changes: "Changes",
  review: "Review",
};
type RunTab = keyof typeof TABS;

const tabsOf = ({ grading: { kind }, canManage, marks }: RunView): RunTab[] => [
  "overview",
  ...(kind === "rubric" ? (["rubric"] as const) : []),
  ...(kind === "review" && (canManage || !marks.heldOut) ? (["paper"] as const) : []),
  ...(marks.trajectory === "readable" ? (["trajectory"] as const) : []),
  ...(canManage ? (["files", "changes"] as const) : []),
  "review",
];

/** The top of each of a run's pages. */
export function RunHeader({ run, tab }: { run: RunView; tab: RunTab }) {
  const { id, submission } = run;
  const tabs = tabsOf(run);
  const title = `Run ${run.number} on ${run.task}`;
  return (
    <div className="space-y-5">
      <PageHeader
        title={title}
        tabTitle={tab === "overview" ? title : `${TABS[tab]} · ${title}`}
        trail={[
          ...trailTo(submission),
          { href: `/submissions/${submission.id}?run=${id}`, label: "Submission" },
        ]}
        marks={
          <>
            <StatusLabel status={run.status} explained />
            <SubmissionMarks submission={submission} />
            {run.marks.audited && <Badge means={REVIEW_MEANINGS.auditedRun}>audited</Badge>}
            {run.marks.heldOut && <Badge means={REVIEW_MEANINGS.heldOut}>held-out task</Badge>}
          </>
        }
        actions={run.canRelease && <ReleaseButton id={id} />}
      >
        <p>
          <Link href={`/benchmarks/${submission.benchmark.slug}/tasks/${run.task}`} className="link">
            {run.title}
          </Link>
          , version <code>{shortVersion(run.taskVersion)}</code>, <Term means={TERMS.seed}>seed</Term>{" "}
          <code>{run.seed}</code>
        </p>
      </PageHeader>
      <TabStrip label="Parts of the run" current={tab}>
        {tabs.map((name) => (
          <Link
            key={name}
            href={name === "overview" ? `/runs/${id}` : `/runs/${id}/${name}`}
            aria-current={name === tab ? "page" : undefined}
          >
            {TABS[name]}
          </Link>
        ))}
      </TabStrip>
    </div>
  );
}
