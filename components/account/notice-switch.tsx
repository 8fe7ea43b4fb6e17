"use client";

import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";

export function NoticeSwitch({ enabled }: { enabled: boolean }) {
  return (
    <div className="flex flex-wrap items-center gap-3 text-sm">
      <ActionButton action={() => api("PUT /me/notices", { body: { enabled: !enabled } })}>
        {enabled ? "Turn notices off" : "Turn notices on"}
      </ActionButton>
      <p role="status" className="text-muted">
        {enabled ? "Notices are on." : "Notices are off."}
      </p>
    </div>
  );
}
