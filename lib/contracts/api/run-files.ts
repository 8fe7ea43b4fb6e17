import { z } from "zod";
import { WORKSPACE_LIMITS } from "../bundle-limits";
import { timeSchema } from "../common";
import type { Endpoint } from "./endpoint";
import { byId, pageSchemaOf, pagingSchema } from "./shared";

/** `logs` is what the agent left in ASSAY_LOGS, and `reproduction` what a rubric's reproduce.sh logged and wrote. */
export const FILE_SETS = ["workspace", "logs", "reproduction"] as const;
export type FileSet = (typeof FILE_SETS)[number];

const savedSchema = z.object({
  /** False for a checkpoint. */
  final: z.boolean(),
  savedAt: timeSchema,
  archiveBytes: z.int(),
});
export type Saved = z.infer<typeof savedSchema>;

const expiredSchema = z.object({ at: timeSchema, days: z.int(), archiveBytes: z.int() });
export type Expired = z.infer<typeof expiredSchema>;

export const savedFilesSchema = z.object({
  workspace: savedSchema.nullable(),
  logs: savedSchema.nullable(),
  reproduction: savedSchema.optional(),
  /** What a retention rule took, and the days that it allowed. */
  expired: z.partialRecord(z.enum(FILE_SETS), expiredSchema).optional(),
});
export type SavedFiles = z.infer<typeof savedFilesSchema>;

const pathSchema = z.string().max(WORKSPACE_LIMITS.maxPathBytes);
const inSet = z.object({ of: z.enum(FILE_SETS).default("workspace") });
const oneFile = z.object({ path: pathSchema });
const oneFolder = pagingSchema.extend({ path: pathSchema.default("") });

const leafSchema = z.object({
  kind: z.enum(["file", "link"]),
  bytes: z.int(),
  executable: z.boolean(),
  /** Where a link points. It is never followed. */
  target: z.string().nullable(),
});
export type ListedFile = z.infer<typeof leafSchema>;

const totals = { files: z.int(), bytes: z.int() };

const folderViewSchema = pageSchemaOf(
  z.union([
    z.object({ kind: z.literal("folder"), name: z.string(), ...totals }),
    leafSchema.extend({ name: z.string() }),
  ]),
).extend(totals);
export type FolderView = z.infer<typeof folderViewSchema>;

const fileViewSchema = leafSchema.extend({
  path: z.string(),
  /** Null for a link or a binary file. Every line ends in a line feed alone. */
  text: z.string().nullable(),
  /** The text is only the file's beginning, or its end. */
  partial: z.boolean(),
  /** It is neither UTF-8 nor UTF-16, and was read as Windows-1252. */
  guessedEncoding: z.boolean(),
});
export type FileView = z.infer<typeof fileViewSchema>;

const changeSchema = z.enum(["added", "removed", "modified"]);
export type FileChangeKind = z.infer<typeof changeSchema>;
const counts = { added: z.int(), removed: z.int(), modified: z.int() };

const changesViewSchema = pageSchemaOf(
  z.union([
    z.object({ kind: z.literal("folder"), name: z.string(), ...counts }),
    z.object({ kind: z.literal("file"), name: z.string(), change: changeSchema }),
  ]),
).extend({
  ...counts,
  /** Set if the run's own start was not saved, and the task's files stand in for it. */
  notice: z.string().nullable(),
});
export type ChangesView = z.infer<typeof changesViewSchema>;

const hunkSchema = z.object({
  oldStart: z.int(),
  oldLines: z.int(),
  newStart: z.int(),
  newLines: z.int(),
  /** Each begins with a space, +, - or, for a note that the last line has no end, a backslash. */
  lines: z.array(z.string()),
});
export type Hunk = z.infer<typeof hunkSchema>;

const diffViewSchema = z.object({
  path: z.string(),
  change: changeSchema,
  before: leafSchema.nullable(),
  after: leafSchema.nullable(),
  hunks: z.array(hunkSchema),
  /** What the hunks leave out, and why. */
  notices: z.array(z.string()),
});
export type DiffView = z.infer<typeof diffViewSchema>;

const reading = { method: "GET", access: "public", params: byId } as const;

export const runFileEndpoints = {
  listRunFiles: {
    ...reading,
    path: "/runs/{id}/files",
    summary: "One folder of a run's workspace, or of its last checkpoint. Outside its lab, 404",
    query: oneFolder.extend(inSet.shape),
    response: folderViewSchema,
  },
  readRunFile: {
    ...reading,
    path: "/runs/{id}/files/text",
    summary: "One file as text: all of it, or the beginning or end of a long one",
    query: oneFile.extend({ ...inSet.shape, part: z.enum(["beginning", "end"]).default("beginning") }),
    response: fileViewSchema,
  },
  downloadRunFile: {
    ...reading,
    path: "/runs/{id}/files/download",
    summary: "One file, byte for byte",
    query: oneFile.extend(inSet.shape),
    file: { mediaType: "application/octet-stream" },
  },
  downloadRunArchive: {
    ...reading,
    path: "/runs/{id}/files/archive",
    summary: "All the files, as tar.gz",
    query: inSet,
  },
  listRunChanges: {
    ...reading,
    path: "/runs/{id}/changes",
    summary: "What differs from the start in one folder of a run's workspace",
    query: oneFolder,
    response: changesViewSchema,
  },
  readRunDiff: {
    ...reading,
    path: "/runs/{id}/changes/diff",
    summary: "The lines that changed in one file",
    query: oneFile,
    response: diffViewSchema,
  },
  downloadRunPatch: {
    ...reading,
    path: "/runs/{id}/changes/patch",
    summary: "All changes to text files and links, for git apply",
    file: { mediaType: "text/plain" },
  },
} as const satisfies Record<string, Endpoint>;
