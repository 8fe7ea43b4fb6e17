import { formatScore } from "@/lib/boards/format";
import { listed } from "@/lib/boards/grading";
import { counted } from "@/lib/contracts/amounts";
import type { EntryView } from "@/lib/contracts/api/boards";
import { formatUtc } from "@/lib/contracts/format-time";
import { table } from "../terminal/table";

function stateOf({ visibility, embargoUntil, withdrawn }: EntryView): string {
  if (withdrawn) return `${visibility}, withdrawn`;
  return embargoUntil ? `private until ${formatUtc(embargoUntil)}` : visibility;
}

export function describeEntry(entry: EntryView, portalUrl: string): string[] {
  const { board, row, ledger, trainingCutoff } = entry;
  const older = row.cutoff?.laterThan ?? [];
  const flag = older.length > 0 ? `, later than the paper of ${listed(older)}` : "";
  const tally = ledger && [
    [
      "Runs",
      `${ledger.registered} registered, ${row.runs} counted, ${counted(ledger.retries, "retry", "retries")}`,
    ],
    ["Lab", `${row.lab?.name}, with ${counted(ledger.otherEntries, "other entry", "other entries")} here`],
  ];
  return table([
    ["Entry", `${entry.name}, on ${board.benchmark.name}`],
    ["State", stateOf(entry)],
    ["Score", `${formatScore(row.score, board.unit)} (${board.stat})`],
    ["Rank", row.rank === null ? `none. ${row.unranked}` : String(row.rank)],
    ...(tally ?? []),
    ["Cut-off", (trainingCutoff ?? "unknown") + flag],
    ["Page", `${portalUrl}/entries/${entry.id}`],
  ]);
}
