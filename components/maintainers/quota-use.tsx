import { formatCount } from "@/lib/contracts/amounts";
import type { Quota } from "@/lib/contracts/api/queue";
import { Meter } from "../ui/meter";

export function QuotaUse({ quota: { hours, usedHours } }: { quota: Quota }) {
  const used = formatCount(Number(usedHours.toFixed(2)));
  if (hours === null) return <p className="text-sm">{used} h in the last 30 days, with no limit</p>;
  return (
    <div className="space-y-1.5 text-sm">
      <p>
        {used} of {formatCount(hours)} h in the last 30 days
      </p>
      <Meter share={hours === 0 ? 1 : Math.min(usedHours / hours, 1)} />
    </div>
  );
}
