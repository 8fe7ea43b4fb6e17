import { asksModels } from "@/lib/contracts/graders";
import type { Dossier, Sign } from "./dossier";
import { fact } from "./lines";
import { type Graded, gradedValues } from "./numbers";

/** To be flagged, a value must beat the reference by this share of it, */
const SHARE = 0.25;
/** and by this many times the reference's own lead over the baseline. */
const LEADS = 2;
const SHARE_WITH_NO_BASELINE = 0.5;
const CEILINGS = [1, 100];

export function* implausibleScore(dossier: Dossier): Generator<Sign> {
  const { grader, reference } = dossier.spec;
  // A threshold or a judge's pass mark is there to be passed, and says nothing of how far one can get.
  const hasYardstick = !asksModels(grader) && reference?.kind !== "threshold";
  for (const graded of gradedValues(dossier)) {
    const { path, value, metric } = graded;
    const why = metric.plausible ? outOfBounds(graded) : hasYardstick && metric.scored && tooGood(graded);
    if (!why) continue;
    const stated = `its baseline is ${metric.baseline ?? "not stated"} and its reference ${metric.reference ?? "not stated"}`;
    yield {
      key: `${path} ${value}`,
      severity: metric.plausible ? "major" : "moderate",
      summary: `${path} is ${value}, which is ${why}.`,
      evidence: [fact(`${path} was graded ${value}; ${stated}.`)],
    };
  }
}

function outOfBounds({ value, metric: { plausible: { min = -Infinity, max = Infinity } = {} } }: Graded) {
  if (value > max) return `above ${max}, the most that the task holds plausible`;
  return value < min && `below ${min}, the least that the task holds plausible`;
}

function tooGood({ value, metric: { direction, baseline, reference } }: Graded) {
  if (reference === null) return false;
  const sign = direction === "higher" ? 1 : -1;
  const lead = sign * (value - reference);
  const ceiling = CEILINGS.find((top) => reference > top / 100 && reference <= top);
  const isPerfect =
    direction === "higher" ? value === ceiling && reference < 0.98 * ceiling : value === 0 && reference > 0;
  if (isPerfect) return `a perfect result where the reference is ${reference}`;
  const isFar =
    baseline === null
      ? reference !== 0 && lead > SHARE_WITH_NO_BASELINE * Math.abs(reference)
      : lead > SHARE * Math.abs(reference) && lead > LEADS * Math.abs(reference - baseline);
  return isFar && `far beyond the reference, ${reference}`;
}
