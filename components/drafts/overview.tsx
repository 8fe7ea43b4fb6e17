import type { TaskCheck } from "@/lib/contracts/api/checks";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { MetricTable } from "../task/metric-table";
import { OriginFacts } from "../task/origin";
import { api } from "../ui/api";
import { Column, Columns } from "../ui/columns";
import { Facts } from "../ui/facts";
import { Section } from "../ui/section";
import { TaskCheckReport } from "./check-report";
import { ProposalDecision, ProposalFacts } from "./proposal-review";
import { Publishing } from "./publishing";
import { isProposalState } from "./wording";

interface Props {
  draft: DraftView;
  check: TaskCheck | null;
  dirty: boolean;
  forLab: boolean;
}

export function Overview({ draft, check, dirty, forLab }: Props) {
  const { id, hash, state, spec } = draft;
  const proposed = isProposalState(state);
  const start = () => api("POST /task-drafts/{id}/check", { params: { id }, body: { hash } });
  return (
    <Columns>
      <Column>
        {proposed ? (
          <>
            <ProposalFacts draft={draft} />
            {!forLab && <ProposalDecision draft={draft} />}
          </>
        ) : (
          <TaskCheckReport
            check={check}
            start={dirty ? "Save your changes first." : draft.editable ? start : ""}
          />
        )}
      </Column>
      <Column>
        {!proposed && <Publishing draft={draft} dirty={dirty} />}
        <Section title="As it is saved" about={spec.summary}>
          <Facts>
            <OriginFacts spec={spec} />
          </Facts>
          <MetricTable subtasks={spec.subtasks} />
        </Section>
        {!proposed && <ProposalFacts draft={draft} />}
      </Column>
    </Columns>
  );
}
