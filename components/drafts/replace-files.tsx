import { useState } from "react";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { Notice } from "../ui/notice";
import { Section } from "../ui/section";
import { useFolderZone } from "./use-folder-zone";
import { isProposalState } from "./wording";

export function ReplaceFiles({
  draft,
  onReplaced,
}: {
  draft: DraftView;
  onReplaced: (draft: DraftView) => void;
}) {
  const { zone, archive } = useFolderZone(isProposalState(draft.state));
  const [done, setDone] = useState<{ sent: Blob; notices: string[] }>();

  async function replace(sent: Blob) {
    const { id, hash } = draft;
    const reply = await api("PUT /task-drafts/{id}/archive", {
      params: { id },
      query: { hash },
      archive: sent,
    });
    setDone({ sent, notices: reply.notices });
    onReplaced(reply);
  }

  return (
    <Section
      title="Replace all the files"
      about="To work in your own editor, download the task, and bring its folder back here."
    >
      {zone}
      {archive &&
        (done?.sent === archive.blob ? (
          <Notice title="The files were replaced">
            {done.notices.map((notice) => (
              <p key={notice}>{notice}</p>
            ))}
          </Notice>
        ) : (
          <ConfirmButton
            label="Replace the files"
            question={`Replace everything with ${archive.name}?`}
            confirm="Replace"
            action={() => replace(archive.blob)}
          >
            What is not in it is removed, with the details and metrics as they were set here and any unsaved
            changes.
          </ConfirmButton>
        ))}
    </Section>
  );
}
