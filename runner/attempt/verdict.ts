import type { GradeNotes } from "@/lib/contracts/findings";
import type { RawResults } from "@/lib/scoring/types";

export type AttemptVerdict =
  | { status: "graded"; results: RawResults; notes?: GradeNotes }
  | { status: "failed" | "infrastructure"; detail: string; stopped?: true; needsLab?: true };
