"use client";

import { useId, useState } from "react";
import type { TaskCheck } from "@/lib/contracts/api/checks";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { useLive } from "../ui/use-live";
import { DetailsFields } from "./details-fields";
import { DraftHeader } from "./draft-header";
import { FileEditor } from "./file-editor";
import { MethodSections } from "./method-fields";
import { MetricEditor } from "./metric-editor";
import { Overview } from "./overview";
import { PasteBox } from "./paste-box";
import { ReplaceFiles } from "./replace-files";
import { SaveBar } from "./save-bar";
import { useEdits } from "./use-edits";
import { DRAFT_TABS, useDraftPlace } from "./use-draft-place";
import { isProposalState } from "./wording";

const NEXT_STEPS: Partial<Record<DraftView["state"], string>> = {
  draft: "Next: run its check",
  checked: "Next: preview its publication",
};

interface Props {
  draft: DraftView;
  check: TaskCheck | null;
  /** Whether it is shown to its lab, and not to those who decide on it. */
  forLab: boolean;
}

/** A reply's draft is shown at once, until the page that is then fetched brings one that is no older. */
function useNewest(given: DraftView) {
  const [replied, setReplied] = useState<{ after: DraftView; draft: DraftView }>();
  const show = (draft: DraftView) => setReplied({ after: given, draft });
  const ahead = replied && (replied.after === given || replied.draft.updatedAt > given.updatedAt);
  return [ahead ? replied.draft : given, show] as const;
}

export function DraftEditor({ draft: given, check, forLab }: Props) {
  const [draft, show] = useNewest(given);
  const edits = useEdits(draft, show);
  const { form, change } = edits;
  const untouched = draft.editable && draft.hash === draft.published;
  const place = useDraftPlace();
  const { tab } = place;
  const locked = !useLive() || !draft.editable;
  const ready = draft.editable && !untouched && draft.problems.length === 0;
  const step = ready && tab !== "overview" && NEXT_STEPS[draft.state];
  const tabs = useId();
  function leadOn() {
    edits.dismiss();
    // The link itself goes, and may be far below the tabs.
    document.getElementById(tabs)?.querySelector("a")?.focus();
  }
  const next = step && (
    <a {...place.linkTo({ tab: "overview" }, leadOn)} className="link">
      {step}
    </a>
  );

  return (
    <>
      <div className="space-y-3">
        <DraftHeader draft={draft} forLab={forLab} next={next} />
        <nav id={tabs} aria-label="Parts of the task" className="tabs" onClick={edits.dismiss}>
          {Object.entries(DRAFT_TABS).map(([name, title]) => (
            <a key={name} {...place.linkTo({ tab: name })} aria-current={name === tab ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        {forLab && isProposalState(draft.state) && (
          <Notice alarm={draft.state === "declined"}>
            {draft.state === "declined"
              ? "A maintainer declined it, for the reason under Overview. Saving a change proposes it again."
              : "It is waiting for a maintainer. You can change it until one accepts it, and from then on only maintainers can open it."}
          </Notice>
        )}
        {untouched && (
          <Notice title="Nothing is changed yet">
            This is a copy of the published task. Edit its files, metrics or details and save them. Then run
            the check, under Overview.
          </Notice>
        )}
        {!untouched && draft.problems.length > 0 && (
          <Notice alarm title="It cannot be published as it is">
            {draft.problems.map((problem) => (
              <p key={problem}>{problem}</p>
            ))}
          </Notice>
        )}
      </div>
      {tab === "overview" && (
        <Overview
          draft={draft}
          check={check?.version === draft.hash ? check : null}
          dirty={edits.dirty}
          forLab={forLab}
        />
      )}
      {tab === "details" && (
        <fieldset data-task-fields disabled={locked} className="min-w-0">
          <DetailsFields form={form} onChange={change} />
        </fieldset>
      )}
      {tab === "metrics" && (
        <fieldset data-task-fields disabled={locked} className="min-w-0 space-y-10">
          <Section title="Sub-tasks and metrics" about="Raw values, in each metric’s own unit.">
            <MetricEditor value={form.subtasks} onChange={(subtasks) => change({ subtasks })} />
          </Section>
          {draft.editable && (
            <Section title="Paste a baseline table">
              <PasteBox subtasks={form.subtasks} onUse={(subtasks) => change({ subtasks })} />
            </Section>
          )}
          <MethodSections form={form} onChange={change} />
        </fieldset>
      )}
      {tab === "files" && <FileEditor draft={draft} edits={edits} place={place} />}
      {tab === "files" && draft.editable && (
        <ReplaceFiles
          draft={draft}
          onReplaced={(replaced) => {
            edits.drop();
            show(replaced);
          }}
        />
      )}
      <SaveBar edits={edits} next={next} />
    </>
  );
}
