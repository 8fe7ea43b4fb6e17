import { useState } from "react";
import { formatBytes, formatCount } from "@/lib/contracts/amounts";
import type { DraftView } from "@/lib/contracts/api/drafts";
import { Panes } from "../run/files/viewer";
import { inertText } from "../ui/inert-text";
import { AddFile } from "./add-file";
import { groupFiles } from "./file-list";
import { FilePane } from "./file-pane";
import type { Edits } from "./use-edits";
import type { DraftPlace } from "./use-draft-place";

const FEW_FILES = 20;

/** On a phone it is below the list, and may be off the screen. */
const revealFile = () => document.getElementById("viewer")?.scrollIntoView({ block: "nearest" });

export function FileEditor({ draft, edits, place }: { draft: DraftView; edits: Edits; place: DraftPlace }) {
  const selected = place.path || "instruction.md";
  const [search, setSearch] = useState("");
  const groups = groupFiles(draft.files, edits.files, search);

  const tree = (
    <div className="space-y-3">
      {draft.fileCount > FEW_FILES && (
        <input
          type="search"
          aria-label="Find a file"
          placeholder="Find a file"
          className="control control-small"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <nav aria-label="Files" className="card max-h-72 overflow-auto p-1.5 text-[0.8125rem] lg:max-h-[60vh]">
        {groups.length === 0 && <p className="px-1.5 py-1 text-muted">No file’s path holds that.</p>}
        {groups.map(({ title, files }) => (
          <div key={title} className="not-first:mt-2">
            <h2 className="px-1.5 py-1 text-xs font-medium text-muted">{title}</h2>
            <ul>
              {files.map(({ path, bytes, change }) => (
                <li key={path}>
                  <a
                    {...place.linkTo({ path }, revealFile)}

                    aria-current={path === selected || undefined}
                    className="flex items-baseline gap-1.5 rounded px-1.5 py-1 hover:bg-well aria-[current]:bg-tint aria-[current]:font-semibold"
                  >
                    <bdi
                      dir="ltr"
                      className={`min-w-0 flex-1 font-mono wrap-anywhere ${change === "removed" ? "line-through" : ""}`}
                    >
                      {inertText(path)}
                    </bdi>{" "}
                    <span className={`shrink-0 text-xs font-normal ${change ? "text-accent" : "text-muted"}`}>
                      {change ?? formatBytes(bytes ?? 0)}
                    </span>
                  </a>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
      {draft.fileCount > draft.files.length && (
        <p className="text-xs text-muted">
          These are the shallowest {formatCount(draft.files.length)} of {formatCount(draft.fileCount)} files.
          {draft.editable && " Open another by its path."}
        </p>
      )}
      {draft.editable && <AddFile draft={draft} edits={edits} onAdded={(path) => place.open({ path })} />}
    </div>
  );

  return (
    <Panes tree={tree}>
      <FilePane key={selected} draft={draft} path={selected} edits={edits} />
    </Panes>
  );
}
