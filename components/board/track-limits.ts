import { formatBudget } from "@/lib/boards/format";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import type { TrackView } from "@/lib/contracts/api/shared";
import { formatDuration } from "../ui/format";

export const formatMegabytes = (mb: number) => formatBytes(mb * 2 ** 20);

export function trackInWords({ name, limits, budget }: TrackView): string {
  if (!limits) return `${name}: ${formatBudget(budget) ?? "budget undisclosed"}`;
  const parts = [
    `${formatDuration(limits.timeSec * 1000)} a run`,
    counted(limits.cpus, "CPU"),
    limits.gpus > 0 && counted(limits.gpus, "GPU"),
    `${formatMegabytes(limits.memoryMb)} of memory`,
    `${formatMegabytes(limits.diskMb)} of disk`,
    limits.budgetUsd > 0 && `$${limits.budgetUsd} of model use`,
    limits.network === "none" && "no network",
    limits.network === "allow-list" && "listed hosts only",
    limits.network === "open" && "open network",
  ];
  const totals = limits.extends ? `, counting what it used on the track “${limits.extends}”` : "";
  return `${name}: ${parts.filter(Boolean).join(", ")}${totals}`;
}
