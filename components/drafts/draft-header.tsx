import type { ReactNode } from "react";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { VersionBadge } from "../task/version-badge";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { PageHeader } from "../ui/page-header";
import { Time } from "../ui/time";
import { TASKS_TRAIL } from "./paths";
import { DraftStateBadge } from "./state-badge";
import { isProposalState } from "./wording";

interface Props {
  draft: DraftView;
  forLab: boolean;
  /** A link to what is to be done next. */
  next: ReactNode;
}

export function DraftHeader({ draft, forLab, next }: Props) {
  const { id, spec, state, hash, benchmark, task, proposal } = draft;
  const trail =
    forLab && proposal
      ? [{ href: `/labs/${proposal.lab.slug}#proposals`, label: proposal.lab.name }]
      : TASKS_TRAIL;
  const verb = forLab ? "Withdraw" : "Discard";

  async function discard() {
    await api("DELETE /task-drafts/{id}", { params: { id } });
    return trail.at(-1)!.href;
  }

  return (
    <PageHeader
      title={spec.title}
      trail={trail}
      marks={
        <>
          <DraftStateBadge state={state} />
          <VersionBadge hash={hash} />
        </>
      }
      actions={
        <>
          <a href={`/api/v1/task-drafts/${id}/archive`} download className="button">
            Download
          </a>
          {(draft.editable || isProposalState(state)) && (
            <ConfirmButton label={verb} question={`${verb} ${spec.title}?`} confirm={verb} action={discard}>
              Its files and details cannot be opened again. Download it first to keep them. No board changes.
            </ConfirmButton>
          )}
        </>
      }
    >
      <p>
        <code>{task}</code>, for {benchmark.name}. Last changed <Time at={draft.updatedAt} />. {next}
      </p>
    </PageHeader>
  );
}
