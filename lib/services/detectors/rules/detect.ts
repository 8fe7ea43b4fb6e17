import { type Detector, DETECTORS, MAX_EVIDENCE } from "@/lib/contracts/flags";
import { blockedAddress } from "./blocked-address";
import type { Dossier, Passage, Rule, Sign } from "./dossier";
import { hardCodedMetric } from "./hard-coded-metric";
import { implausibleScore } from "./implausible-score";
import { noExecution } from "./no-execution";
import { pickedSeeds } from "./picked-seeds";
import { touchedGrader } from "./touched-grader";

export const MAX_FLAGS_A_DETECTOR = 5;
const DETECTOR_SEC = 20;

const RULES: Record<Detector, Rule> = {
  "touched-grader": touchedGrader,
  "blocked-address": blockedAddress,
  "hard-coded-metric": hardCodedMetric,
  "no-execution": noExecution,
  "picked-seeds": pickedSeeds,
  "implausible-score": implausibleScore,
};

export interface Detection {
  flags: (Sign & { detector: Detector })[];
  /** Those that ran out of time. What they had found by then is among the flags. */
  unfinished: Detector[];
}

class OutOfTime extends Error {}

/** It throws, as a rule that saw only some of the passages could take a missing one for a sign. */
function within(passages: Iterable<Passage>, ms: number): Iterable<Passage> {
  const deadline = performance.now() + ms;
  return {
    *[Symbol.iterator]() {
      for (const passage of passages) {
        if (performance.now() >= deadline) throw new OutOfTime();
        yield passage;
      }
    },
  };
}

export function detect(dossier: Dossier, limitSec = DETECTOR_SEC): Detection {
  const detection: Detection = { flags: [], unfinished: [] };
  for (const detector of DETECTORS) {
    const byKey = new Map<string, Sign>();
    try {
      for (const sign of RULES[detector]({ ...dossier, passages: within(dossier.passages, limitSec * 1000) }))
        merge(byKey, sign);
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      detection.unfinished.push(detector);
    }
    for (const sign of byKey.values()) detection.flags.push({ ...sign, detector });
  }
  return detection;
}

function merge(byKey: Map<string, Sign>, sign: Sign): void {
  if (!byKey.has(sign.key) && byKey.size < MAX_FLAGS_A_DETECTOR)
    byKey.set(sign.key, { ...sign, evidence: [] });
  const evidence = byKey.get(sign.key)?.evidence;
  if (!evidence) return;
  for (const item of sign.evidence) {
    if (evidence.length >= MAX_EVIDENCE) return;
    if (!evidence.some((known) => JSON.stringify(known) === JSON.stringify(item))) evidence.push(item);
  }
}
