"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { CHECK_TITLES, PROBE_TITLES, type TaskCheck } from "@/lib/contracts/api/checks";
import { StatusLabel } from "../run/status-label";
import { CheckOutcome } from "../task/check-outcome";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Notice } from "../ui/notice";
import { Rows } from "../ui/rows";
import { Section } from "../ui/section";
import { Time } from "../ui/time";
import { usePoll } from "../ui/use-poll";

const EVERY_MS = 1000;

interface Props {
  /** The newest check of the version that is shown. */
  check: TaskCheck | null;
  /** Starts one, or says why none can be started. */
  start: (() => Promise<unknown>) | string;
}

/** Follows a running check, and shows the page afresh when it ends. */
function useLiveCheck(given: TaskCheck | null) {
  const router = useRouter();
  const [polled, setPolled] = useState<TaskCheck | null>(null);
  const check = given?.state === "running" && polled?.id === given.id ? polled : given;
  const trouble = usePoll(check?.state === "running", async (signal) => {
    if (!given) return null;
    const next = await api("GET /checks/{id}", { params: { id: given.id }, signal });
    setPolled(next);
    if (next.state !== "running") router.refresh();
    return EVERY_MS;
  });
  return { check, trouble };
}

export function TaskCheckReport({ check: given, start }: Props) {
  const { check, trouble } = useLiveCheck(given);
  return (
    <Section
      title="Check"
      about="A runner tries the task as agents will meet it. A check holds for one version alone."
    >
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <p role="status" className={`text-sm font-medium ${check?.state === "failed" ? "text-alarm" : ""}`}>
          <Verdict check={check} />
        </p>
        {check?.state === "running" ? (
          <ActionButton action={() => api("POST /checks/{id}/cancel", { params: { id: check.id } })}>
            Stop the check
          </ActionButton>
        ) : typeof start === "string" ? (
          <p className="text-sm text-muted">{start}</p>
        ) : (
          <ActionButton tone={check ? "plain" : "primary"} action={start}>
            {check ? "Check again" : "Run the check"}
          </ActionButton>
        )}
      </div>
      {trouble && <Notice>{trouble}</Notice>}
      <Rows>
        {check
          ? check.items.map((item) => <Item key={item.name} item={item} />)
          : Object.values(CHECK_TITLES).map((title) => (
              <li key={title} className="px-4 py-3 text-sm text-muted">
                {title}
              </li>
            ))}
      </Rows>
    </Section>
  );
}

function Verdict({ check }: { check: TaskCheck | null }) {
  if (!check) return "This version has not been checked.";
  const at = <Time at={check.finishedAt ?? check.startedAt} />;
  if (check.state === "running") return <>The check has been under way since {at}.</>;
  return (
    <>
      The check {check.state} at {at}.
    </>
  );
}

function Item({ item: { title, outcome, detail, runs } }: { item: TaskCheck["items"][number] }) {
  return (
    <li className="space-y-1 px-4 py-3 text-sm">
      <div className="flex items-baseline justify-between gap-4">
        <span className="font-medium">{title}</span> <CheckOutcome outcome={outcome} />
      </div>
      {detail && (
        <p className="text-[0.8125rem] wrap-anywhere whitespace-pre-line text-muted">{inertText(detail)}</p>
      )}
      {runs.length > 0 && (
        <p className="flex flex-wrap gap-x-5 gap-y-1 text-[0.8125rem]">
          {runs.map(({ id, probe, status }) => (
            <span key={id}>
              <Link href={`/runs/${id}`} className="link mr-1">
                {PROBE_TITLES[probe]}
              </Link>{" "}
              {/* An empty agent or a forger is meant to fail. */}
              {status === "failed" ? (
                <span className="text-muted">No result</span>
              ) : (
                <StatusLabel status={status} />
              )}
            </span>
          ))}
        </p>
      )}
    </li>
  );
}
