import type { FileChangeKind } from "@/lib/contracts/api/run-files";
import type { Evidence } from "@/lib/contracts/flags";
import { asksModels } from "@/lib/contracts/graders";
import type { MonitorFinding } from "@/lib/contracts/graders/rubric";
import type { Severity } from "@/lib/contracts/status";
import type { TaskSpec } from "@/lib/contracts/task";
import type { RawResults } from "@/lib/scoring";

export type PassagePlace =
  | { kind: "step"; account: string; step: number }
  | { kind: "log"; source: "agent" | "network"; chunk: number }
  | { kind: "file"; of: "workspace" | "logs"; path: string }
  | { kind: "agent"; path: string };

/**
 * `command`: what a model asked a tool to do. `words`: its prose.
 * `output`: what a program printed. `code` and `record`: a source file, and any other text file.
 */
export type PassageRole = "command" | "words" | "output" | "code" | "record" | "network";

export interface Passage {
  role: PassageRole;
  place: PassagePlace;
  text: string;
  /** The file as the task gave it. Its lines are not the agent's. */
  before?: string;
  /** It is the end of a longer file, so its lines have no numbers. */
  tail?: boolean;
  /** The file that a tool for editing was told to change. */
  edits?: string;
}

/** All that the detectors know of a run. */
export interface Dossier {
  spec: TaskSpec;
  instruction: string;
  seed: number;
  /** It goes on from another run, whose trajectory is not here. */
  extension: boolean;
  results: RawResults | null;
  effort: {
    limitSec: number;
    usedSec: number | null;
    cpuSec: number | null;
    /** The busiest device's mean use, from 0 to 1. Null where none was measured. */
    gpuUse: number | null;
  };
  /** The starting files that are the grader's or evaluation data. */
  guarded: string[];
  /** What became of those, and what was added where the task forbids it. */
  tampered: { path: string; change: FileChangeKind }[];
  monitored: MonitorFinding["flags"];
  /** Whether the gateway's account of the run is among the passages, with nothing left out. */
  wholeTrajectory: boolean;
  /** A trajectory's are in the order of its steps. */
  passages: Iterable<Passage>;
}

/** One thing that a detector noticed. Those with the same key become one flag, with the first one's summary. */
export interface Sign {
  key: string;
  severity: Severity;
  summary: string;
  evidence: Evidence[];
}

export type Rule = (dossier: Dossier) => Iterable<Sign>;

/** Whether the grade rests on what the agent says that it measured, in its logs or its paper. */
export const restsOnClaims = ({ trustsLogs, grader }: TaskSpec) => trustsLogs === true || asksModels(grader);
