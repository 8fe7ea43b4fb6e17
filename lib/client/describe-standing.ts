import { listed } from "@/lib/boards/grading";
import { counted } from "@/lib/contracts/amounts";
import type { SubmissionCheck } from "@/lib/contracts/api/submitting";
import { formatUtc } from "@/lib/contracts/format-time";

/** What a checked submission's ledger will say, for the form and the command line alike. */
export function describeStanding(check: SubmissionCheck): { name: string; text: string }[] {
  // An older portal's check has none of these keys.
  const { embargoUntil, trainingCutoff, cutoffLaterThan = [], otherEntries } = check;
  const flag =
    cutoffLaterThan.length > 0
      ? `. The entry is flagged, as that is after the paper of ${listed(cutoffLaterThan)}`
      : "";
  return [
    { name: "Embargo", text: embargoUntil && `Public from ${formatUtc(embargoUntil)}` },
    { name: "Cut-off", text: trainingCutoff && trainingCutoff + flag },
    {
      name: "Ledger",
      text:
        otherEntries > 0 &&
        `Its row will show that your lab has ${counted(otherEntries, "other entry", "other entries")} here`,
    },
  ].flatMap(({ name, text }) => (text ? { name, text } : []));
}
