"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { gradingNotes } from "@/lib/boards/grading";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { isCounted } from "@/lib/contracts/status";
import { RunLog } from "../run/run-log";
import { api } from "../ui/api";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { PageHeader } from "../ui/page-header";
import { Section } from "../ui/section";
import { Time } from "../ui/time";
import { usePoll } from "../ui/use-poll";
import { CancelButton } from "./cancel-button";
import { ExtendButton } from "./extend-button";
import { Progress } from "./progress";
import { RunGrid } from "./run-grid";
import { SubmissionMarks } from "./submission-marks";
import { SubmissionResult } from "./submission-result";
import { trailTo } from "./trail";

const EVERY_MS = 1000;

export function LiveSubmission({ first }: { first: SubmissionView }) {
  const [submission, setSubmission] = useState(first);
  const { id, runs, canManage, finishedAt, waiting } = submission;
  const trouble = usePoll(finishedAt === null, async (signal) => {
    setSubmission(await api("GET /submissions/{id}", { params: { id }, signal }));
    return EVERY_MS;
  });
  const hasResult = finishedAt !== null && !submission.smoke && runs.some(({ status }) => isCounted(status));
  const paused = runs.find(({ status }) => status === "paused");
  const chosen = useSearchParams().get("run");
  const selected = canManage ? (runs.find((run) => run.id === chosen) ?? runs[0]) : undefined;

  return (
    <>
      <div className="space-y-5">
        <PageHeader
          title={`Submission of ${submission.entry.name}`}
          trail={trailTo(submission)}
          marks={<SubmissionMarks submission={submission} />}
          actions={
            canManage && (
              <>
                <a href={`/api/v1/submissions/${id}/agent`} className="button">
                  Download the agent
                </a>
                {finishedAt === null && <CancelButton submission={submission} />}
                {submission.extendableTo.map((track) => (
                  <ExtendButton key={track.slug} submission={submission} track={track} />
                ))}
              </>
            )
          }
        >
          <p>
            {submission.lab.name} · {submission.track.name} track · <Time at={submission.createdAt} />
          </p>
          <p className="text-sm empty:hidden">{gradingNotes(submission).join(" ")}</p>
          <Relatives words="It goes on from" of={submission.extends} />
          <Relatives words="Its runs go on in" of={submission.extendedBy} />
        </PageHeader>
        <Progress submission={submission} />
        {hasResult && <SubmissionResult entry={submission.entry.id} />}
        {trouble && <Notice>{trouble}</Notice>}
        {waiting && <Notice title="These runs cannot start yet">{waiting}</Notice>}
        {canManage && paused && (
          <Notice title="A run is paused">
            <p>
              Its model provider is refusing calls, and its clock is stopped.{" "}
              <Link href={`/runs/${paused.id}`} className="link">
                See why, and what to do
              </Link>
            </p>
          </Notice>
        )}
      </div>
      <div className={`grid grid-cols-1 items-start gap-8 ${selected ? "lg:grid-cols-2" : ""}`}>
        <Section
          title="Runs"
          about={`Choose one to ${selected ? "read its log" : "see its raw values"}. ▲ is above the baseline and ▼ below it.`}
        >
          <RunGrid submission={submission} selected={selected?.id} />
        </Section>
        {selected && (
          <Section
            id="log"
            title={`Log of ${selected.task}, run ${selected.number}`}
            about={
              <>
                {selected.detail}{" "}
                <Link href={`/runs/${selected.id}`} className="link">
                  Open this run: how it ended, its files and its raw values
                </Link>
              </>
            }
          >
            <RunLog key={selected.id} run={selected.id} className="h-88" />
          </Section>
        )}
      </div>
    </>
  );
}

function Relatives({ words, of }: { words: string; of: SubmissionView["extends"] }) {
  return of.map(({ id, track }) => (
    <p key={id} className="text-sm">
      {words}{" "}
      <Link href={`/submissions/${id}`} className="link">
        a submission on the track “{track.name}”
      </Link>
      .
    </p>
  ));
}
