import { formatScore } from "@/lib/boards/format";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { Unit } from "@/lib/contracts/published";
import { statWord } from "@/lib/scoring/view";

export const claimVerb = (provenance: BoardEntry["provenance"]) =>
  provenance === "reported" ? "Published" : "Claimed";

export function describeClaim(
  { stat, claimed, computed }: BoardEntry["claims"][number],
  provenance: BoardEntry["provenance"],
  unit: Unit,
): string {
  return `${claimVerb(provenance)} ${statWord(stat)} ${formatScore(claimed, unit)}, recomputed ${formatScore(computed, unit)}`;
}
