import type { ReactNode } from "react";
import { inertText } from "../../ui/inert-text";

/** A tree, and beside it whatever is chosen in it. */
export function Panes({ tree, children }: { tree: ReactNode; children: ReactNode }) {
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[20rem_minmax(0,1fr)]">
      {tree}
      <div id="viewer">{children}</div>
    </div>
  );
}

interface Props {
  path: string;
  about?: ReactNode;
  actions?: ReactNode;
  /** The portal's own words, which stay outside the frame that holds the agent's. */
  notices: (string | false | null)[];
  children?: ReactNode;
}

export function Viewer({ path, about, actions, notices, children }: Props) {
  return (
    <section aria-label="Chosen file" className="card overflow-hidden">
      <div className="flex min-h-12 flex-wrap items-center gap-x-3 gap-y-2 bg-well px-3 py-2">
        <h3
          dir="ltr"
          className="min-w-0 overflow-hidden font-mono text-[0.8125rem] font-semibold wrap-anywhere"
        >
          {inertText(path)}
        </h3>
        <span className="mr-auto text-xs text-muted">{about}</span>
        {actions}
      </div>
      {notices.map(
        (notice) =>
          notice && (
            <p key={notice} role="status" className="border-t border-line px-3 py-2 text-sm text-muted">
              {inertText(notice)}
            </p>
          ),
      )}
      {children && (
        <div
          role="group"
          aria-label="Content"
          tabIndex={0}
          className="max-h-[70vh] overflow-auto border-t border-line py-2 font-mono text-xs/5 -outline-offset-2"
        >
          {children}
        </div>
      )}
    </section>
  );
}
