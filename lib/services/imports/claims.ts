import { recomputeClaim } from "@/lib/boards/from-results";
import { Refusal } from "@/lib/contracts/errors";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import type { Claim } from "@/lib/contracts/published";
import type { ResultRun } from "@/lib/contracts/results";
import { quote } from "@/lib/formats/wording";
import { parseStat } from "@/lib/scoring";
import type { FittedEntry, FittedRun } from "./fit";

/** Each claim is set against the runs that came with it, so later runs never make it look wrong or right. */
export function recomputeClaims({ name, claims, runs }: FittedEntry): Claim[] {
  const given = claims.length > 0 ? runs.map(asGiven) : [];
  return claims.map(({ score, precision, ...claim }) => {
    const refusal = (problem: string) => new Refusal("invalid", `${quote(name)} claims a total ${problem}.`);
    const stat = parseStat(claim.stat);
    if (stat === null) throw refusal(`for ${quote(claim.stat)}. Use mean, median, iqm or best@K`);
    if (Math.abs(score) > IMPORT_LIMITS.value) throw refusal(`of ${score}, which no runs can give`);
    return { stat, score: score + 0, precision, spread: null, recomputed: recomputeClaim(stat, given) };
  });
}

function asGiven({ key, results, ...run }: FittedRun): ResultRun {
  const values = Object.entries(results).flatMap(([subtask, metrics]) =>
    Object.entries(metrics).map(([metric, value]) => ({ subtask, metric, value })),
  );
  return { ...run, run: key, values };
}
