import { z } from "zod";
import { hashSchema, timeSchema } from "../common";
import { snapshotIdSchema } from "../snapshot";
import { boardQuerySchema, filteredBoardQuerySchema } from "./boards";
import type { Endpoint } from "./endpoint";
import { bySlug, pageSchemaOf, pagingSchema } from "./shared";

export const badgeQuerySchema = filteredBoardQuerySchema.extend({
  /** Without it, the badge is of the best agent that the filters keep. */
  entry: z.string().max(200).optional(),
});
export type BadgeQuery = z.infer<typeof badgeQuerySchema>;

export const embedQuerySchema = filteredBoardQuerySchema.extend({
  limit: z.coerce.number().int().min(1).max(1000).default(10),
  /** Without it, the reader's own setting decides. */
  theme: z.enum(["light", "dark"]).optional(),
});
export type EmbedQuery = z.infer<typeof embedQuerySchema>;

export const bySnapshotId = z.object({ id: snapshotIdSchema });

const snapshotSummarySchema = z.object({
  id: snapshotIdSchema,
  /** Its permanent page. */
  url: z.string(),
  createdAt: timeSchema,
  stat: z.string(),
  interval: z.string(),
  track: z.string().nullable(),
  entries: z.int(),
});
export type SnapshotSummary = z.infer<typeof snapshotSummarySchema>;

const snapshotViewSchema = snapshotSummarySchema.extend({
  hash: hashSchema,
  bibtex: z.string(),
  // Not the board's own schema, which will come to require keys that an old snapshot lacks.
  board: z.unknown().describe("The leaderboard's JSON, with the keys that it had when the snapshot was made"),
});

const CSV = { mediaType: "text/csv" };
const LATEX = { mediaType: "text/x-tex" };
const SVG = { mediaType: "image/svg+xml", inline: true } as const;

const ofBoard = { method: "GET", access: "public", params: bySlug, query: filteredBoardQuerySchema } as const;
const ofSnapshot = { method: "GET", access: "public", params: bySnapshotId } as const;

export const exportEndpoints = {
  getBoardCsv: {
    ...ofBoard,
    path: "/benchmarks/{slug}/leaderboard.csv",
    summary: "The board's rows, for a spreadsheet",
    file: CSV,
  },
  getBoardLatex: {
    ...ofBoard,
    path: "/benchmarks/{slug}/leaderboard.tex",
    summary: "The board as a LaTeX table",
    file: LATEX,
  },
  getBoardSvg: {
    ...ofBoard,
    path: "/benchmarks/{slug}/leaderboard.svg",
    summary: "The board as a figure of scores and intervals",
    file: SVG,
  },
  getBadge: {
    ...ofBoard,
    path: "/benchmarks/{slug}/badge.svg",
    summary: "A badge with the rank and score of the leading agent, or of one public entry",
    query: badgeQuerySchema,
    file: SVG,
  },
  createSnapshot: {
    method: "POST",
    path: "/benchmarks/{slug}/snapshots",
    summary: "Freeze the board for good. If it was already frozen as it stands, this gives that snapshot",
    access: "signed-in",
    params: bySlug,
    // Strict, as a mistyped setting would freeze the wrong view for good.
    body: z.strictObject(boardQuerySchema.shape),
    status: 201,
    response: snapshotSummarySchema,
  },
  listSnapshots: {
    ...ofBoard,
    path: "/benchmarks/{slug}/snapshots",
    summary: "A benchmark's snapshots, newest first",
    query: pagingSchema,
    response: pageSchemaOf(snapshotSummarySchema),
  },
  getSnapshot: {
    ...ofSnapshot,
    path: "/snapshots/{id}",
    summary: "A board as it stood, and how to cite it",
    response: snapshotViewSchema,
  },
  downloadSnapshot: {
    ...ofSnapshot,
    path: "/snapshots/{id}/download",
    summary: "A snapshot with its raw results and settings, for `assay verify`",
    file: { mediaType: "application/json" },
  },
  getSnapshotCsv: {
    ...ofSnapshot,
    path: "/snapshots/{id}/leaderboard.csv",
    summary: "A snapshot's rows, for a spreadsheet",
    file: CSV,
  },
  getSnapshotLatex: {
    ...ofSnapshot,
    path: "/snapshots/{id}/leaderboard.tex",
    summary: "A snapshot as a LaTeX table",
    file: LATEX,
  },
  getSnapshotSvg: {
    ...ofSnapshot,
    path: "/snapshots/{id}/leaderboard.svg",
    summary: "A snapshot as a figure of scores and intervals",
    file: SVG,
  },
} as const satisfies Record<string, Endpoint>;
