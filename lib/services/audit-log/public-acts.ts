import type { ChangeTopic } from "@/lib/contracts/api/audit";

interface PublicAct {
  topic: ChangeTopic;
  /** All but the first speak of the entry that it was done to. */
  when: "always" | "public now" | "public then and now" | "public now, by a maintainer";
  /** Its author was told that the reason or note is public. */
  quoted?: true;
}

const ofRules = { topic: "rules", when: "always" } as const;
const ofEntry = { topic: "entries", when: "public now" } as const;
/** What a lab did while its entry was private stays its own affair. */
const ofOpenEntry = { topic: "entries", when: "public then and now" } as const;

/** The acts that change a board. No other is ever shown in public, and of these only the sentence is. */
export const PUBLIC_ACTS: Record<string, PublicAct> = {
  "benchmark.edition-pinned": { topic: "editions", when: "always" },
  "benchmark.pushed": ofRules,
  "benchmark.catalog-loaded": ofRules,
  "rules.changed": ofRules,
  "track.added": ofRules,
  "track.changed": ofRules,
  "track.closed": ofRules,
  "track.reopened": ofRules,
  "track.removed": ofRules,
  "task.withheld": ofRules,
  "task.disclosed": ofRules,
  "run.disqualified": { ...ofEntry, quoted: true },
  "run.reinstated": { ...ofEntry, quoted: true },
  "run.audited": { ...ofEntry, quoted: true },
  "run.unaudited": { ...ofEntry, quoted: true },
  "entry.disqualified": { ...ofEntry, quoted: true },
  "entry.audited": { ...ofEntry, quoted: true },
  "entry.unaudited": { ...ofEntry, quoted: true },
  "run.released": ofEntry,
  // An override's reason may quote a rubric that is not public.
  "leaf.overridden": ofEntry,
  "leaf.restored": ofEntry,
  "paper.audited": ofEntry,
  "entry.source-given": ofEntry,
  "entry.published": ofOpenEntry,
  "entry.withdrawn": { ...ofOpenEntry, quoted: true },
  "entry.restored": ofOpenEntry,
  "entry.cutoff-set": ofOpenEntry,
  "submission.cancelled": { topic: "entries", when: "public now, by a maintainer" },
};
