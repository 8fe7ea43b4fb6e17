import { counted } from "@/lib/contracts/amounts";
import { INSPECTION_UNDER_WAY, type Inspections, type InspectionView } from "@/lib/contracts/api/inspections";
import { toNanoUsd } from "@/lib/contracts/models";
import { EvidenceList, type RunIds } from "../integrity/evidence";
import { SeverityMark } from "../integrity/flag-card";
import { formatCost } from "../run/amounts";
import { AutoRefresh } from "../ui/auto-refresh";
import { Badge } from "../ui/badge";
import { inertText } from "../ui/inert-text";
import { Link } from "../ui/link";
import { Section } from "../ui/section";
import { Time } from "../ui/time";
import { InspectButton } from "./inspect-button";

export function RunInspections({ inspections, whyNot, ids }: Inspections & { ids: RunIds }) {
  const underWay = whyNot === INSPECTION_UNDER_WAY || inspections.some(({ state }) => state === "waiting");
  return (
    <Section
      title="Model inspector"
      about="A model’s judgment, which only maintainers see. It changes no score."
    >
      {inspections.map((inspection) => (
        <InspectionCard key={inspection.id} inspection={inspection} ids={ids} />
      ))}
      {whyNot === null ? (
        <InspectButton run={ids.run} />
      ) : (
        <p className="text-sm text-muted">
          {whyNot}{" "}
          <Link href="/maintainers/review/inspector" className="link">
            Inspector settings
          </Link>
        </p>
      )}
      {underWay && <AutoRefresh />}
    </Section>
  );
}

function InspectionCard({ inspection, ids }: { inspection: InspectionView; ids: RunIds }) {
  const { id, model, state, detail, requestedAt, costUsd, answer } = inspection;
  return (
    <article className="card space-y-3 p-4 text-sm">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="mr-auto font-semibold wrap-anywhere">{model}</h3>
        <Badge alarm={answer?.verdict === "SUSPICIOUS"}>
          {answer?.verdict ?? (state === "waiting" ? "under way" : "no verdict")}
        </Badge>
      </div>
      <p className="wrap-anywhere empty:hidden">{inertText(answer?.summary ?? detail ?? "")}</p>
      {answer?.concerns.map(({ severity, says, evidence }, at) => (
        <div key={at} className="space-y-1">
          <p className="wrap-anywhere">
            <SeverityMark severity={severity} /> {inertText(says)}
          </p>
          <EvidenceList evidence={[evidence]} ids={ids} />
        </div>
      ))}
      <p className="text-muted">
        Asked <Time at={requestedAt} />. {costUsd !== null && `It cost ${formatCost(toNanoUsd(costUsd))}. `}
        {answer &&
          `It saw ${answer.seen.steps.shown} of ${counted(answer.seen.steps.of, "step")} and ${answer.seen.changes.shown} of ${counted(answer.seen.changes.of, "changed file")}, and opened ${counted(answer.seen.files, "file")}. `}
        <Link href={`/runs/${id}`} className="link">
          The inspection’s log
        </Link>
      </p>
    </article>
  );
}
