import { z } from "zod";
import { NORMALIZATIONS } from "@/lib/scoring";
import { figure, hashSchema, idSchema, namedSchema, slugSchema, textSchema, timeSchema } from "../common";
import { boardQuerySchema, boardSchema } from "./boards";
import type { Endpoint } from "./endpoint";
import { byId, bySlug, pageSchemaOf, pagingSchema } from "./shared";

const MAX_CORRECTED_TASKS = 2000;
export const MAX_NOTE_CHARS = 4000;

/** What a task's new version asks of the runs on its old one, the weakest first. */
export const REMEDIES = ["rescore", "regrade", "rerun"] as const;
export type Remedy = (typeof REMEDIES)[number];

export const CHANGE_KINDS = [...REMEDIES, "added", "retired"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

/**
 * `estimated`: its regrade takes GPUs or pays judges, and waits to be started. `blocked`: a regrade is held after
 * faults. `outdated`: the board has since pinned another version of one of its tasks. Only a `ready` one can be applied.
 */
export const CORRECTION_STATUSES = [
  "estimated",
  "regrading",
  "blocked",
  "ready",
  "outdated",
  "applied",
  "discarded",
] as const;
export type CorrectionStatus = (typeof CORRECTION_STATUSES)[number];

/** `push` and `catalog` pinned an edition with no preview. */
export const CORRECTION_SOURCES = ["correction", "push", "catalog"] as const;

export const noteSchema = textSchema(MAX_NOTE_CHARS)
  .trim()
  .min(1, "must say what changed and why, as it is shown with the board");

const rulesSchema = z.strictObject({ normalization: z.enum(NORMALIZATIONS), floor: figure });
const rulesChangeSchema = z.object({ before: rulesSchema, after: rulesSchema }).nullable();

const publicChangeSchema = z.object({
  task: z.string(),
  title: z.string(),
  kind: z.enum(CHANGE_KINDS),
  /** Versions. Null before a task was added, and after it is retired. */
  from: hashSchema.nullable(),
  to: hashSchema.nullable(),
});

export const taskChangeSchema = publicChangeSchema.extend({
  /** What its files and settings call for. `kind` is this, or a stronger one that a maintainer chose. */
  least: z.enum(CHANGE_KINDS),
  /** Sentences that name what changed. */
  reasons: z.array(z.string()),
});
export type TaskChange = z.infer<typeof taskChangeSchema>;

export const correctionSummarySchema = z.object({
  id: idSchema,
  benchmark: namedSchema,
  state: z.enum(["open", "applied", "discarded"]),
  source: z.enum(CORRECTION_SOURCES),
  changes: z.array(taskChangeSchema),
  rules: rulesChangeSchema,
  createdAt: timeSchema,
  closedAt: timeSchema.nullable(),
  /** The edition that it pinned, and its public note. Null until it is applied. */
  edition: z.int().nullable(),
  note: z.string().nullable(),
});
export type CorrectionSummary = z.infer<typeof correctionSummarySchema>;

const placeSchema = z.object({ rank: z.int().nullable(), score: figure, unranked: z.string().nullable() });

export const moveSchema = z.object({
  id: z.string(),
  entry: z.string(),
  lab: namedSchema.nullable(),
  /** False for an entry that is on no public board. It has scores and no ranks. */
  listed: z.boolean(),
  before: placeSchema,
  after: placeSchema,
});
export type Move = z.infer<typeof moveSchema>;

export const previewSchema = z.object({
  runs: z.object({
    /** They keep their raw values. */
    rescored: z.int(),
    regraded: z.int(),
    rerun: z.int(),
    /** Of those that are run again, the ones that wait for their lab, as they spend its keys. */
    awaitingLabs: z.int(),
    /** They stop counting, and nothing takes their place. */
    dropped: z.int(),
    /** They have not ended. Each goes on if it can still count, and is otherwise stopped. */
    inFlight: z.int(),
  }),
  /** `expected` is from what the same runs took before, and is null where one is not known. `most` is from the limits. */
  gpuHours: z.object({ expected: figure, most: z.number() }),
  judgingUsd: z.object({ expected: figure, most: z.number() }),
  regrade: z.object({
    total: z.int(),
    done: z.int(),
    /** The first of the regrades that are held. `trial` is the run to look at, and to release. */
    held: z.array(
      z.object({ run: idSchema, trial: idSchema, task: z.string(), detail: z.string().nullable() }),
    ),
  }),
  stat: z.string(),
  /** Every entry, in the order of the board after it. Null until the regrade has ended. */
  moves: z.array(moveSchema).nullable(),
  /** Names these moves. Applying takes it, so that what is applied is what was seen. Null unless it is ready. */
  token: hashSchema.nullable(),
  notices: z.array(z.string()),
});
export type Preview = z.infer<typeof previewSchema>;

export const correctionViewSchema = correctionSummarySchema.extend({
  status: z.enum(CORRECTION_STATUSES),
  /** Null once it is outdated, applied or discarded. */
  preview: previewSchema.nullable(),
  /** Why it is outdated. */
  obstacle: z.string().nullable(),
});
export type CorrectionView = z.infer<typeof correctionViewSchema>;

const tooMany = `must have at most ${MAX_CORRECTED_TASKS} tasks`;
const raiseSchema = z.record(slugSchema, z.enum(REMEDIES));

export const correctionRequestSchema = z.strictObject({
  /** Added or replaced. Each has been uploaded, or was pinned before. */
  tasks: z
    .array(z.strictObject({ slug: slugSchema, hash: hashSchema }))
    .max(MAX_CORRECTED_TASKS, tooMany)
    .default([]),
  retire: z.array(slugSchema).max(MAX_CORRECTED_TASKS, tooMany).default([]),
  rules: rulesSchema.optional(),
  /** By task, a stronger remedy than its change calls for. */
  raise: raiseSchema.optional(),
  /** Whose keys pay the judges. */
  lab: slugSchema.optional(),
});
export type CorrectionRequest = z.infer<typeof correctionRequestSchema>;

export const applyRequestSchema = z.strictObject({ note: noteSchema, token: hashSchema });
export type ApplyRequest = z.infer<typeof applyRequestSchema>;

export const correctionQuerySchema = pagingSchema.extend({
  benchmark: slugSchema.optional(),
  state: correctionSummarySchema.shape.state.optional(),
});
export type CorrectionQuery = z.infer<typeof correctionQuerySchema>;

export const editionSummarySchema = z.object({
  number: z.int(),
  current: z.boolean(),
  pinnedAt: timeSchema,
  /** Null, as the note is, for the first edition and for one from before notes were kept. */
  source: z.enum(CORRECTION_SOURCES).nullable(),
  note: z.string().nullable(),
  changes: z.array(publicChangeSchema),
  rules: rulesChangeSchema,
});
export type EditionSummary = z.infer<typeof editionSummarySchema>;

export const editionViewSchema = editionSummarySchema.extend({
  /** When the next one took its place. */
  replacedAt: timeSchema.nullable(),
  /** Of the runs submitted up to then, by the entries that are public now. */
  board: boardSchema,
});
export type EditionView = z.infer<typeof editionViewSchema>;

const onCorrection = { access: "maintainer", params: byId, response: correctionViewSchema } as const;

export const correctionEndpoints = {
  proposeCorrection: {
    method: "POST",
    path: "/benchmarks/{slug}/corrections",
    summary: "Propose new versions of tasks, their retirement or new rules. The board does not move yet",
    access: "maintainer",
    params: bySlug,
    body: correctionRequestSchema,
    maxBodyBytes: 1024 * 1024,
    status: 201,
    response: correctionViewSchema,
  },
  listCorrections: {
    method: "GET",
    path: "/corrections",
    summary: "Corrections, the newest first",
    access: "maintainer",
    query: correctionQuerySchema,
    response: pageSchemaOf(correctionSummarySchema),
  },
  getCorrection: {
    ...onCorrection,
    method: "GET",
    path: "/corrections/{id}",
    summary: "A correction with its preview: the runs affected, the cost, and how ranks move",
  },
  raiseCorrection: {
    ...onCorrection,
    method: "PATCH",
    path: "/corrections/{id}",
    summary: "Choose each task's remedy. None can be weaker than its change calls for",
    body: z.strictObject({ raise: raiseSchema }),
  },
  startRegrade: {
    ...onCorrection,
    method: "POST",
    path: "/corrections/{id}/regrade",
    summary: "Start a regrade that takes GPUs or pays judges. Any other starts by itself",
  },
  applyCorrection: {
    ...onCorrection,
    method: "POST",
    path: "/corrections/{id}/apply",
    summary: "Apply it to all entries at once, with a public note. Refused if the preview has changed",
    body: applyRequestSchema,
  },
  discardCorrection: {
    ...onCorrection,
    method: "POST",
    path: "/corrections/{id}/discard",
    summary: "Give it up, and stop its regrades",
  },
  listEditions: {
    method: "GET",
    path: "/benchmarks/{slug}/editions",
    summary: "A board's editions, the newest first, each with what changed and its correction note",
    access: "public",
    params: bySlug,
    query: pagingSchema,
    response: pageSchemaOf(editionSummarySchema),
  },
  getEdition: {
    method: "GET",
    path: "/benchmarks/{slug}/editions/{number}",
    summary: "The board of an edition, with that edition's tasks, rules and grades",
    access: "public",
    params: bySlug.extend({ number: z.coerce.number().int().min(1).max(1e9) }),
    query: boardQuerySchema,
    response: editionViewSchema,
  },
} as const satisfies Record<string, Endpoint>;
