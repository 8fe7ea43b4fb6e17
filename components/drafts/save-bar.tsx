import { ApiError } from "@/lib/client/api";
import { counted } from "@/lib/contracts/amounts";
import { Button } from "../ui/button";
import { Failure, Notice } from "../ui/notice";
import { useAction } from "../ui/use-action";
import type { Edits } from "./use-edits";
import { useLeaveWarning } from "./use-leave-warning";

export function SaveBar({ edits }: { edits: Edits }) {
  useLeaveWarning(edits.dirty);
  if (edits.dirty) return <Unsaved edits={edits} />;
  return (
    edits.notices && (
      <div className="pointer-events-none sticky bottom-3">
        <Notice title="Saved">
          {edits.notices.map((notice) => (
            <p key={notice}>{notice}</p>
          ))}
        </Notice>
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

  return (
    <section
      aria-label="Unsaved changes"
      className="card sticky bottom-3 space-y-3 border-edge p-3 shadow-lg"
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
        <Button tone="primary" busy={busy} onClick={() => run(save)}>
          {overtaken ? "Save over theirs" : "Save"}
        </Button>
      </div>
    </section>
  );
}
