import { counted, formatBytes } from "./amounts";

/** The files of a run that a retention rule can take. */
export const EXPIRING_KINDS = ["checkpoint", "logs", "reproduction", "workspace"] as const;
export type ExpiringKind = (typeof EXPIRING_KINDS)[number];

export const MAX_RETENTION_DAYS = 36_500;

export const KIND_NAMES = {
  checkpoint: "Checkpoints",
  logs: "ASSAY_LOGS folders",
  reproduction: "Reproductions",
  workspace: "Workspaces",
  start: "Starting files",
  bundle: "Agents and tasks",
  snapshot: "Snapshots",
  draft: "Drafts and uploads",
} as const;
export type StoredKind = keyof typeof KIND_NAMES;

export const formatAmount = ({ files, bytes }: { files: number; bytes: number }) =>
  files === 0 ? "None" : `${counted(files, "archive")}, ${formatBytes(bytes)}`;
