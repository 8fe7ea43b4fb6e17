import type { Coverage } from "@/lib/contracts/flags";
import type { RunStatus } from "@/lib/contracts/status";
import type { PinnedTask } from "../../benchmarks/load";
import { VIEW_BYTES } from "../../workspaces/excerpt";
import type { Dossier, Passage } from "../rules/dossier";

const MB = 1024 * 1024;

/** How much of a run's text is read. */
export const SCAN_LIMITS = {
  /** Of one file, or one of a step's texts. */
  passageBytes: VIEW_BYTES,
  files: 2000,
  workspaceBytes: 8 * MB,
  agentBytes: 2 * MB,
  /** For the agent's output, and again for the files that it left in ASSAY_LOGS. */
  logBytes: 4 * MB,
  refusalBytes: MB,
  trajectoryBytes: 16 * MB,
  steps: 20_000,
  guardedFiles: 10_000,
} as const;

export interface ScanSubject {
  run: { id: string; status: RunStatus };
  /** The version that it counts on now. */
  task: Pick<PinnedTask, "hash" | "spec">;
  agentHash: string | null;
  /** Its agent is a commit, whose files only a runner fetches. */
  fromGit: boolean;
}

/** What one source adds to a dossier. */
export type Reading = Omit<Coverage, "source"> &
  Partial<Pick<Dossier, "instruction" | "guarded" | "tampered" | "wholeTrajectory">> & {
    passages: Passage[];
  };

export const absent = (note: string | null = null): Reading => ({ examined: "absent", note, passages: [] });

/** Each gap is a sentence on what was left out. */
export function coverageOf(gaps: (string | false | null)[]): Omit<Coverage, "source"> {
  const note = gaps.filter(Boolean).join(" ");
  return note ? { examined: "part", note } : { examined: "whole", note: null };
}
