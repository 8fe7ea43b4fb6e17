"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import type { TaskCheck } from "@/lib/contracts/api/checks";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { StateLink } from "../ui/state-link";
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

const TABS = { overview: "Overview", details: "Details", metrics: "Metrics", files: "Files" };

interface Props {
  draft: DraftView;
  check: TaskCheck | null;
  /** Whether it is shown to its lab, and not to those who decide on it. */
  forLab: boolean;
}

/** A reply's draft is shown at once, until the page that is then fetched brings its own. */
function useNewest(given: DraftView) {
  const [replied, setReplied] = useState<{ after: DraftView; draft: DraftView }>();
  const show = (draft: DraftView) => setReplied({ after: given, draft });
  return [replied?.after === given ? replied.draft : given, show] as const;
}

/** The router tells of a new address only once the fetch that follows a save has ended, so a click does not wait for it. */
function useTab() {
  const asked = useSearchParams().get("tab");
  const [picked, setPicked] = useState<{ over: string | null; tab: string }>();
  if (picked && picked.over !== asked) setPicked(undefined);
  const tab = picked?.tab ?? Object.keys(TABS).find((name) => name === asked) ?? "overview";
  return [tab, (tab: string) => setPicked({ over: asked, tab })] as const;
}

export function DraftEditor({ draft: given, check, forLab }: Props) {
  const [draft, show] = useNewest(given);
  const edits = useEdits(draft, show);
  const { form, change } = edits;
  const untouched = draft.editable && draft.hash === draft.published;
  const [tab, pickTab] = useTab();

  return (
    <>
      <div className="space-y-3">
        <DraftHeader draft={draft} forLab={forLab} />
        <nav aria-label="Parts of the task" className="tabs" onClick={edits.dismiss}>
          {Object.entries(TABS).map(([name, title]) => (
            <StateLink
              key={name}
              change={{ tab: name }}
              onClickCapture={() => pickTab(name)}
              aria-current={name === tab ? "page" : undefined}
            >
              {title}
            </StateLink>
          ))}
        </nav>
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
        <fieldset disabled={!draft.editable} className="min-w-0">
          <DetailsFields form={form} onChange={change} />
        </fieldset>
      )}
      {tab === "metrics" && (
        <fieldset disabled={!draft.editable} className="min-w-0 space-y-10">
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
      {tab === "files" && <FileEditor draft={draft} edits={edits} />}
      {tab === "files" && draft.editable && (
        <ReplaceFiles
          draft={draft}
          onReplaced={(replaced) => {
            edits.drop();
            show(replaced);
          }}
        />
      )}
      <SaveBar edits={edits} />
    </>
  );
}
