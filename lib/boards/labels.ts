import type { BoardEntry } from "@/lib/contracts/api/boards";

type Named = Pick<BoardEntry, "id" | "entry" | "lab" | "model" | "track">;

const DETAILS = [
  (row: Named) => row.lab?.name,
  (row: Named) => row.model,
  (row: Named) => row.track,
  (row: Named) => row.id.slice(-6),
];

/** Each row's name, by id. Rows that share a name also get the first detail that tells them all apart. */
export function labelsOf(rows: readonly Named[]): Map<string, string> {
  const namesakes = new Map<string, Named[]>();
  for (const row of rows) if (!namesakes.get(row.entry)?.push(row)) namesakes.set(row.entry, [row]);
  const labels = new Map<string, string>();
  for (const group of namesakes.values()) {
    const detail = group.length > 1 && DETAILS.find((of) => new Set(group.map(of)).size === group.length);
    for (const row of group) {
      const text = detail && detail(row);
      labels.set(row.id, text ? `${row.entry} (${text})` : row.entry);
    }
  }
  return labels;
}
