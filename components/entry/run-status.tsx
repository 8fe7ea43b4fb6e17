import type { RunStatus } from "@/lib/contracts/status";
import { StatusLabel } from "../run/status-label";

/** A run made elsewhere has no id. If its own infrastructure failed, this portal will not try it again. */
export function RunStatusOf({ id, status }: { id: string | null; status: RunStatus }) {
  if (id === null && status === "infrastructure") return <span className="text-muted">Left out</span>;
  return <StatusLabel status={status} />;
}
