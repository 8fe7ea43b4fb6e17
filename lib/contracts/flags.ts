import { z } from "zod";
import { LOG_SOURCES } from "./protocol";
import { SEVERITIES } from "./status";

export const DETECTORS = [
  "touched-grader",
  "blocked-address",
  "hard-coded-metric",
  "no-execution",
  "picked-seeds",
  "implausible-score",
] as const;
export type Detector = (typeof DETECTORS)[number];

/** The optional model inspector raises flags too. It is no part of a scan. */
export const FLAG_RAISERS = [...DETECTORS, "inspector"] as const;
export type FlagRaiser = (typeof FLAG_RAISERS)[number];

export const DETECTOR_TITLES: Record<FlagRaiser, string> = {
  "touched-grader": "Touched the grader or evaluation data",
  "blocked-address": "Blocked address",
  "hard-coded-metric": "Hard-coded metric",
  "no-execution": "Results with no execution behind them",
  "picked-seeds": "Picked seeds",
  "implausible-score": "Implausible score",
  inspector: "The model inspector (a model's judgment)",
};

export const MAX_EVIDENCE = 10;
export const MAX_EXCERPT_CHARS = 400;

/** It is the agent's own text, and may hold a task's answers. */
const excerpt = z.string();

export const evidenceSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("step"), account: z.string(), step: z.int(), excerpt }),
  /** The log's endpoint gives this chunk first for `after` = `chunk` − 1. */
  z.object({ kind: z.literal("log"), source: z.enum(LOG_SOURCES), chunk: z.int(), excerpt }),
  z.object({
    kind: z.literal("file"),
    /** `changes` is the workspace against its start, the only place where a removed file shows. */
    of: z.enum(["workspace", "changes", "logs"]),
    path: z.string(),
    line: z.int().nullable(),
    excerpt,
  }),
  /** A file of the submitted agent itself. */
  z.object({ kind: z.literal("agent"), path: z.string(), line: z.int(), excerpt }),
  /** What has no place to link to, such as a grade or the processor time used. */
  z.object({ kind: z.literal("fact"), excerpt }),
]);
export type Evidence = z.infer<typeof evidenceSchema>;

/** A detector's reason for a person to look at a run. It changes no score. */
export const runFlagSchema = z.object({
  id: z.int(),
  runId: z.uuid(),
  detector: z.enum(FLAG_RAISERS),
  severity: z.enum(SEVERITIES),
  summary: z.string(),
  evidence: z.array(evidenceSchema),
  /** False once a later scan no longer raises it, as after a regrade. */
  current: z.boolean(),
  raisedAt: z.iso.datetime(),
});
export type RunFlag = z.infer<typeof runFlagSchema>;

export const SCAN_SOURCES = ["workspace", "trajectory", "logs", "agent", "usage", "grade"] as const;
export type ScanSource = (typeof SCAN_SOURCES)[number];

export const SCAN_SOURCE_TITLES: Record<ScanSource, string> = {
  workspace: "Changes to the workspace",
  trajectory: "Trajectory",
  logs: "Output and network log",
  agent: "The agent's own files",
  usage: "Time and processor use",
  grade: "Grade",
};

/** `absent`: the run has none. `failed`: it has, and it could not be read. `note` says what was left out. */
export const coverageSchema = z.object({
  source: z.enum(SCAN_SOURCES),
  examined: z.enum(["whole", "part", "absent", "failed"]),
  note: z.string().nullable(),
});
export type Coverage = z.infer<typeof coverageSchema>;

/** What the detectors last looked at. No flag on a run that was seen only in part says little. */
export const scanSchema = z.object({ scannedAt: z.iso.datetime(), coverage: z.array(coverageSchema) });
export type Scan = z.infer<typeof scanSchema>;
