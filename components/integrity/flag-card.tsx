import type { ReviewedFlag } from "@/lib/contracts/api/integrity";
import { DETECTOR_TITLES } from "@/lib/contracts/flags";
import type { Severity } from "@/lib/contracts/status";
import { Badge } from "../ui/badge";
import { Decision } from "../ui/decision";
import { inertText } from "../ui/inert-text";
import { EvidenceList, type RunIds } from "./evidence";

const DECIDED = { open: "Opened again", dismissed: "Dismissed", confirmed: "Confirmed" };

export const SeverityMark = ({ severity }: { severity: Severity }) => (
  <Badge alarm={severity === "critical"}>{severity}</Badge>
);

export function FlagCard({ flag, ids }: { flag: ReviewedFlag; ids: RunIds }) {
  const { id, detector, severity, summary, evidence, state, current, decision } = flag;
  return (
    <article id={`flag-${id}`} className="card space-y-3 p-4 text-sm">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="mr-auto font-semibold">
          {DETECTOR_TITLES[detector]}{" "}
          <span className="font-normal whitespace-nowrap text-muted">flag {id}</span>
        </h3>
        <SeverityMark severity={severity} />
        <Badge>{state === "open" && !current ? "no longer raised" : state}</Badge>
      </div>
      <p className="wrap-anywhere">{inertText(summary)}</p>
      <EvidenceList evidence={evidence} ids={ids} />
      {decision && (
        <Decision {...decision} replaced={false}>
          {DECIDED[state]}
        </Decision>
      )}
    </article>
  );
}
