import { formatScore } from "@/lib/boards/format";
import type { EntryView } from "@/lib/contracts/api/boards";
import { statWord } from "@/lib/scoring/view";
import { PROVENANCE_WORDS } from "../board/provenances";

/** For the preview of a link. Undefined where there is no result to give. */
export function previewOfEntry({ benchmark, stat, unit }: EntryView["board"], row: EntryView["row"]) {
  if (row.rank === null || !row.hasResult) return undefined;
  return `Rank ${row.rank} on ${benchmark.name}: ${statWord(stat)} ${formatScore(row.score, unit)}. ${PROVENANCE_WORDS[row.provenance].means}`;
}

export const nameRun = (run: string) => (/^\d+$/.test(run) ? `Run ${run}` : run);
