import { useEffect, useEffectEvent, type ReactNode } from "react";
import { ApiError } from "@/lib/client/api";
import { counted } from "@/lib/contracts/amounts";
import { Button } from "../ui/button";
import { Failure, Notice } from "../ui/notice";
import { useAction } from "../ui/use-action";
import type { Edits } from "./use-edits";
import { useLeaveWarning } from "./use-leave-warning";

/** The button that was pressed has gone. After Enter or Control+S the cursor stays where it is. */
function takeLostFocus(card: HTMLElement | null) {
  if (document.activeElement === document.body) card?.focus({ preventScroll: true });
}

/** In a one-line field of the task, and not in the search for a file or the path of a new one. */
const isEnterInField = ({ key, isComposing, target }: KeyboardEvent) =>
  key === "Enter" && !isComposing && target instanceof Element && target.matches("[data-task-fields] input");

export function SaveBar({ edits, next }: { edits: Edits; next: ReactNode }) {
  useLeaveWarning(edits.dirty, edits.drop);
  if (edits.dirty) return <Unsaved edits={edits} />;
  return (
    edits.notices && (
      <div
        ref={takeLostFocus}
        tabIndex={-1}
        className="card sticky bottom-3 ml-auto flex w-fit max-w-xl items-start gap-4 border-edge p-3 text-sm shadow-lg"
      >
        <div role="status" className="min-w-0 space-y-1 py-1.5 pl-1">
          <p className="font-medium">Saved</p>
          {edits.notices.map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
          {next && <p>{next}</p>}
        </div>
        <Button small onClick={edits.dismiss}>
          Close
        </Button>
      </div>
    )
  );
}

function Unsaved({ edits }: { edits: Edits }) {
  const { run, busy, error } = useAction();
  const { changed, files, overtaken } = edits;
  const what = [
    changed.length > 0 && counted(changed.length, "detail"),
    files.length > 0 && counted(files.length, "file"),
  ];

  async function save() {
    try {
      await (overtaken ? edits.saveOver() : edits.save());
    } catch (error) {
      // Where a newer version is the reason, the bar says so itself.
      if (!(error instanceof ApiError && error.status === 409 && (await edits.catchUp()))) throw error;
    }
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) event.preventDefault();
    else if (!isEnterInField(event)) return;
    // Saving over someone's work takes the button that says so.
    if (!busy && !overtaken) run(save);
  });
  useEffect(() => {
    const stop = new AbortController();
    addEventListener("keydown", (event) => onKey(event), { signal: stop.signal });
    return () => stop.abort();
  }, []);

  return (
    <section
      aria-label="Unsaved changes"
      className="card sticky bottom-3 space-y-3 border-edge p-3 shadow-lg [html:has(&)]:scroll-pb-36"
    >
      {overtaken && (
        <Notice alarm title="Someone else has saved this task since you began">
          <p>
            Nothing of yours is lost. Saving replaces the files and details that you changed, and keeps the
            rest of theirs.
          </p>
        </Notice>
      )}
      <Failure message={error} />
      <div className="flex flex-wrap items-center gap-2">
        <p className="mr-auto pl-1 text-sm">Not saved: {what.filter(Boolean).join(" and ")}</p>
        <Button onClick={edits.drop}>Undo all</Button>
        <Button tone="primary" aria-keyshortcuts="Control+S Meta+S" busy={busy} onClick={() => run(save)}>
          {overtaken ? "Save over theirs" : "Save"}
        </Button>
      </div>
    </section>
  );
}
