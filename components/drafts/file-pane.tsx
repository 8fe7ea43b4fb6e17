import { useState } from "react";
import { ApiError } from "@/lib/client/api";
import type { DraftFile, DraftView } from "@/lib/contracts/api/drafts";
import { Instruction } from "../task/instruction";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { inertText } from "../ui/inert-text";
import { usePoll } from "../ui/use-poll";
import { isRemoval, withLineEndsOf } from "./file-list";
import { VERBATIM } from "./inputs";
import type { Edits } from "./use-edits";

/** The saved file, or null if there is none. */
function useSavedFile({ id, hash }: DraftView, path: string) {
  const [read, setRead] = useState<{ hash: string; file: DraftFile | null }>();
  const trouble = usePoll(read?.hash !== hash, async (signal) => {
    const file = await api("GET /task-drafts/{id}/file", { params: { id }, query: { path }, signal }).catch(
      (error: unknown) => {
        if (error instanceof ApiError && error.status === 404) return null;
        throw error;
      },
    );
    setRead({ hash, file });
    // In case the draft has moved on meanwhile.
    return 1000;
  });
  return { file: read?.file, current: read?.hash === hash, trouble };
}

export function FilePane({ draft, path, edits }: { draft: DraftView; path: string; edits: Edits }) {
  const { file, current, trouble } = useSavedFile(draft, path);
  const [rendered, setRendered] = useState(false);
  const edit = edits.files.find((each) => each.path === path);
  const saved = file?.text ?? null;
  // Shown while the file is fetched again after a save, so that the box keeps its place and its cursor.
  const [lastTyped, setLastTyped] = useState<string | null>(null);
  const unedited = current ? saved : (lastTyped ?? saved);
  const text = edit ? ("text" in edit ? edit.text : null) : unedited;

  function type(typed: string) {
    const text = withLineEndsOf(saved ?? "", typed);
    setLastTyped(text);
    edits.editFile(path, current && text === saved ? null : { path, text });
  }

  function whyNoText() {
    if (isRemoval(edit)) return "It will be removed when you save.";
    if (edit) return "It will be uploaded when you save.";
    if (!current) return trouble ?? "Opening…";
    return file?.notice ?? "There is no such file. Choose one from the list.";
  }

  return (
    <section aria-label="Chosen file" className="card overflow-hidden">
      <div className="flex min-h-12 flex-wrap items-center gap-2 border-b border-line bg-well px-3 py-2">
        <h2 dir="ltr" className="mr-auto min-w-0 font-mono text-[0.8125rem] font-semibold wrap-anywhere">
          {inertText(path)}
        </h2>
        {text !== null && path.endsWith(".md") && (
          <Button small onClick={() => setRendered(!rendered)}>
            {rendered ? "Show the text" : "Preview"}
          </Button>
        )}
        {edit && (
          <Button small onClick={() => edits.editFile(path, null)}>
            Undo
          </Button>
        )}
        {draft.editable && file && !isRemoval(edit) && (
          <Button small onClick={() => edits.editFile(path, { path, text: null })}>
            Remove
          </Button>
        )}
      </div>
      {text === null ? (
        <p role="status" className="px-3 py-10 text-center text-sm text-muted">
          {whyNoText()}
        </p>
      ) : rendered ? (
        <div className="p-3">
          <Instruction markdown={text} />
        </div>
      ) : (
        <textarea
          aria-label={`Text of ${path}`}
          wrap={path.endsWith(".md") ? "soft" : "off"}
          readOnly={!draft.editable}
          className="block h-[60vh] w-full p-3 font-mono text-base -outline-offset-2 sm:text-[0.8125rem]/5"
          {...VERBATIM}
          value={text.replace(/\r\n?/g, "\n")}
          onChange={({ target }) => type(target.value)}
        />
      )}
    </section>
  );
}
