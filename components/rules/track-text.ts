import { formatHours, formatUsd } from "@/lib/boards/format";
import type { TrackView } from "@/lib/contracts/api/shared";
import { trackInWords } from "../board/track-limits";

/** What a track allows a run. What its source did not disclose is named as unknown, so that it is not read as none. */
export function describeAllowance(track: TrackView): string {
  if (track.limits) return trackInWords(track).slice(`${track.name}: `.length);
  const { hours, usd, hardware } = track.budget;
  const parts = [
    hours === null ? "time unknown" : `${formatHours(hours)} a run`,
    usd === null ? "cost unknown" : `${formatUsd(usd)} of model use`,
    hardware ?? "hardware unknown",
  ];
  return `Results from elsewhere: ${parts.join(", ")}`;
}
