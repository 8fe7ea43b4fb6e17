"use client";

import type { TaskCheck } from "@/lib/contracts/api/checks";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { Link } from "../ui/link";
import { TaskCheckReport } from "./check-report";
import { correctionPath, draftPath } from "./paths";

interface Target {
  benchmark: string;
  task: string;
}

interface Props extends Target {
  retired: boolean;
  runnable: boolean;
  /** The draft that is open under its slug. */
  draftId: string | null;
}

export function PublishedActions({ benchmark, task, retired, runnable, draftId }: Props) {
  const edit = async () =>
    draftPath((await api("POST /task-drafts", { body: { benchmark, task, from: "published" } })).id);
  const retire = async () => {
    const made = await api("POST /benchmarks/{slug}/tasks/{task}/retire", {
      params: { slug: benchmark, task },
    });
    return correctionPath(made.correctionId);
  };
  return (
    <>
      {draftId ? (
        <Link href={draftPath(draftId)} className="button button-primary">
          Open its draft
        </Link>
      ) : (
        runnable && (
          <ActionButton tone="primary" action={edit}>
            {retired ? "Bring it back as a draft" : "Edit as a draft"}
          </ActionButton>
        )
      )}
      {!retired && <ActionButton action={retire}>Preview its retirement</ActionButton>}
    </>
  );
}

export function PublishedCheck({
  benchmark,
  task,
  version,
  check,
}: Target & { version: string; check: TaskCheck | null }) {
  const params = { slug: benchmark, task };
  return (
    <TaskCheckReport
      check={check}
      start={() => api("POST /benchmarks/{slug}/tasks/{task}/checks", { params, body: { version } })}
    />
  );
}
