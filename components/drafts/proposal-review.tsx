import { useState } from "react";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { ActionForm } from "../ui/action-form";
import { api } from "../ui/api";
import { Fact, Facts } from "../ui/facts";
import { TextField } from "../ui/fields";
import { Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { TextArea } from "../ui/text-area";
import { Time } from "../ui/time";
import { VERBATIM } from "./inputs";

export function ProposalFacts({ draft: { proposal, createdAt } }: { draft: DraftView }) {
  if (!proposal) return null;
  return (
    <Section title="Proposal">
      <Facts>
        <Fact name="From">
          {proposal.lab.name}, <Time at={createdAt} />
        </Fact>
        {proposal.note && (
          <Fact name="Its note">
            <span className="whitespace-pre-line">{proposal.note}</span>
          </Fact>
        )}
        {proposal.reason && (
          <Fact name="Declined because">
            <span className="whitespace-pre-line">{proposal.reason}</span>
          </Fact>
        )}
      </Facts>
    </Section>
  );
}

export function ProposalDecision({
  draft: { id, hash, task, state, published, benchmark },
}: {
  draft: DraftView;
}) {
  const [reason, setReason] = useState("");
  const params = { id };
  return (
    <>
      <Section
        title="Accept"
        about="It becomes a draft that only maintainers can open. Read its files first: its code runs when you start the check, and its lab knows its answers."
      >
        {published && (
          <Notice>
            {benchmark.name} has a task <code>{task}</code>. Under that slug, this becomes a draft of its next
            version.
          </Notice>
        )}
        <ActionForm
          submit="Accept as a draft"
          action={(field) =>
            api("POST /task-proposals/{id}/accept", { params, body: { hash, task: field("task").trim() } })
          }
        >
          <TextField label="Task’s slug" name="task" defaultValue={task} {...VERBATIM} />
        </ActionForm>
      </Section>
      {state === "proposed" && (
        <Section
          title="Decline"
          about="The lab sees your reason on its page, and may change the task and propose it again."
        >
          <ActionForm
            submit="Decline"
            action={() => api("POST /task-proposals/{id}/decline", { params, body: { hash, reason } })}
          >
            <div className="w-full">
              <TextArea label="Reason" required maxLength={2000} value={reason} onChange={setReason} />
            </div>
          </ActionForm>
        </Section>
      )}
    </>
  );
}
