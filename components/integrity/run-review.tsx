import type { ReactNode } from "react";
import type { RunReviewView } from "@/lib/contracts/api/integrity";
import type { RunView } from "@/lib/contracts/api/runs";
import { DETECTOR_TITLES } from "@/lib/contracts/flags";
import { FAILURE_WORDS } from "@/lib/contracts/failure-modes";
import { isCounted, isFinal } from "@/lib/contracts/status";
import { Badge } from "../ui/badge";
import { Column, Columns } from "../ui/columns";
import { Decision } from "../ui/decision";
import { Link } from "../ui/link";
import { Empty, Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { FlagCard } from "./flag-card";
import { ReplyForm, RunDecisions } from "./run-decisions";
import { ScanCoverage } from "./scan-coverage";
import { TagForm } from "./tag-form";
import { ACTS } from "./wording";

interface Props {
  run: RunView;
  review: RunReviewView;
}

/** `children` go under the flags. */
export function RunReview({ run, review, children }: Props & { children?: ReactNode }) {
  const [record, failures] = [
    <Record key="record" run={run} review={review} />,
    <Failures key="failures" run={run} review={review} />,
  ];
  if (!review.canDecide && review.flags.length === 0) return <Columns>{[record, failures]}</Columns>;
  return (
    <Columns>
      <Column>
        <Flags run={run} review={review} />
        {children}
      </Column>
      <Column>{[record, failures]}</Column>
    </Columns>
  );
}

function Flags({ run, review: { flags, scan, canDecide } }: Props) {
  const ids = { run: run.id, submission: run.submission.id };
  const unscanned = isFinal(run.status)
    ? "The detectors have not looked at it yet."
    : "The detectors look at it once it has ended.";
  return (
    <Section
      title={canDecide ? "Flags" : "Evidence"}
      about={
        canDecide
          ? "A flag is a reason to look. Only maintainers see it, until one confirms it."
          : "Only your lab and the maintainers see this."
      }
    >
      {flags.map((flag) => (
        <FlagCard key={flag.id} flag={flag} ids={ids} />
      ))}
      {flags.length === 0 && (
        <Empty>{scan ? "The detectors raised none. They do not catch everything." : unscanned}</Empty>
      )}
      {scan && <ScanCoverage scan={scan} />}
    </Section>
  );
}

function Record({ run, review }: Props) {
  const { record, confirmed, audit, canDecide, canReply } = review;
  return (
    <Section title="Rulings and audits">
      {record.length === 0 && <p className="text-sm">No maintainer has ruled on this run or audited it.</p>}
      {record.map(({ act, text, by, at }, index) => (
        <Decision
          key={index}
          reason={text ?? "Its words are withheld, as the task is held out."}
          by={by ?? (act === "replied" ? run.submission.lab.name : null)}
          at={at}
          replaced={false}
        >
          {ACTS[act]}
        </Decision>
      ))}
      {confirmed.length > 0 && (
        <p className="text-sm">
          Confirmed: {confirmed.map((kind) => DETECTOR_TITLES[kind].toLowerCase()).join("; ")}.
        </p>
      )}
      {audit === "lapsed" && <Notice>Its audit has lapsed: it was of a grade that no longer counts.</Notice>}
      {canDecide && <Extensions run={run} />}
      {canReply && <ReplyForm id={run.id} as="lab" />}
      {canDecide && <RunDecisions id={run.id} status={run.status} review={review} />}
      {canDecide && (
        <Link href="/maintainers/review" className="link inline-block text-sm">
          Back to the review queue
        </Link>
      )}
    </Section>
  );
}

function Extensions({ run: { status, extendedBy, rerunAs } }: { run: RunView }) {
  const others = [
    ...extendedBy.map(({ id, track }) => ({ id, name: `its extension on ${track}` })),
    ...(rerunAs ? [{ id: rerunAs, name: "its rerun" }] : []),
  ];
  if (status !== "disqualified") return null;
  return others.map(({ id, name }) => (
    <Notice key={id}>
      A run that was made before this ruling is not disqualified with it. Review{" "}
      <Link href={`/runs/${id}/review`} className="link">
        {name}
      </Link>{" "}
      too.
    </Notice>
  ));
}

function Failures({ run, review: { failures, canDecide } }: Props) {
  return (
    <Section title="Failure modes" about="A maintainer’s reading of how it went wrong. It changes no score.">
      {failures?.length ? (
        <p className="flex flex-wrap gap-2">
          {failures.map((mode) => (
            <Badge key={mode} means={FAILURE_WORDS[mode].means}>
              {FAILURE_WORDS[mode].name}
            </Badge>
          ))}
        </p>
      ) : (
        <p className="text-sm">
          {failures ? "A maintainer read the run, and found none." : "No maintainer has looked for any yet."}
        </p>
      )}
      {canDecide && isCounted(run.status) && <TagForm id={run.id} saved={failures} />}
    </Section>
  );
}
