import { z } from "zod";
import { figure, hashSchema, idSchema, slugSchema, textSchema, timeSchema } from "../common";
import { FLAG_RAISERS, runFlagSchema, scanSchema } from "../flags";
import { LOG_SOURCES } from "../protocol";
import { FAILURE_MODES } from "../failure-modes";
import { FLAG_STATES } from "../review";
import { UNITS } from "../published";
import type { Endpoint } from "./endpoint";
import { runBriefSchema } from "./queue";
import { MAX_DECISION_CHARS, reasonSchema } from "./run-rubrics";
import { byId, bySlug, doneSchema, pageSchemaOf, pagingSchema } from "./shared";

export const MAX_REPLY_CHARS = 4000;
/** From the lab, to one disqualification. */
export const MAX_REPLIES = 5;
/** How far down each board the queue looks for runs to audit. */
export const LEADERS = 10;

/** `by` is the person's name, for the run's lab and the maintainers. */
const signed = { by: z.string().nullable(), at: timeSchema };
const modesSchema = z.array(z.enum(FAILURE_MODES)).max(FAILURE_MODES.length);
const flagIds = z.array(z.int().positive()).max(200);

const reviewedFlagSchema = runFlagSchema.extend({
  state: z.enum(FLAG_STATES),
  /** Null for one that nobody has decided on, and outside the maintainers. */
  decision: z.object({ reason: z.string(), ...signed }).nullable(),
});
export type ReviewedFlag = z.infer<typeof reviewedFlagSchema>;

const recordSchema = z.object({
  act: z.enum(["disqualified", "reinstated", "replied", "answered", "audited", "unaudited"]),
  /** Null for a reply or an answer on a held-out task, outside the lab. */
  text: z.string().nullable(),
  ...signed,
});
export type ReviewAct = z.infer<typeof recordSchema>;

const runReviewSchema = z.object({
  /** `lapsed`: it was audited, and has since been given another grade. */
  audit: z.enum(["none", "audited", "lapsed"]),
  /** Null if nobody has read it for them. */
  failures: modesSchema.nullable(),
  /** Oldest first. */
  record: z.array(recordSchema),
  /** The kinds of violation that stand confirmed. */
  confirmed: z.array(z.enum(FLAG_RAISERS)),
  /** All of them for a maintainer, those confirmed for the lab, and none for others. */
  flags: z.array(reviewedFlagSchema),
  /** Null outside the maintainers, and until the detectors have looked. */
  scan: scanSchema.nullable(),
  /** Changes with its grade. Null outside the maintainers. */
  revision: hashSchema.nullable(),
  canDecide: z.boolean(),
  canReply: z.boolean(),
});
export type RunReviewView = z.infer<typeof runReviewSchema>;

const entryReviewSchema = z.object({
  /** Its disqualified runs, each with the reason. */
  disqualified: z.array(
    z.object({ run: idSchema, task: slugSchema, number: z.int(), reason: z.string(), replied: z.boolean() }),
  ),
  /** The newest audit of any of its runs. */
  lastAudit: z.object({ note: z.string(), at: timeSchema }).nullable(),
  /** Null for an entry that was run elsewhere. */
  sharesTrajectories: z.boolean().nullable(),
  canShare: z.boolean(),
  /** Null outside the maintainers, and for an entry that was run elsewhere. `revision` changes with its runs and grades. */
  maintainer: z.object({ results: z.int(), openFlags: z.int(), revision: hashSchema }).nullable(),
});
export type EntryReviewView = z.infer<typeof entryReviewSchema>;

export const REVIEW_LISTS = ["flagged", "replies", "leaders", "disqualified"] as const;
export type ReviewList = (typeof REVIEW_LISTS)[number];

export const reviewQuerySchema = pagingSchema.extend({
  list: z
    .enum(REVIEW_LISTS)
    .default("flagged")
    .describe(
      "Runs with open flags, labs' replies that wait, the leaders' unaudited runs, or those disqualified",
    ),
  benchmark: slugSchema.optional(),
  detector: z.enum(FLAG_RAISERS).optional(),
});
export type ReviewQuery = z.infer<typeof reviewQuerySchema>;

const stakeSchema = z.object({
  /** `sets`: its task's score rests on it. `counts`: it is on a board, but that score does not. `none`: no board has it. */
  kind: z.enum(["sets", "counts", "none"]),
  /** The board's own statistic. */
  stat: z.string(),
  /** Its entry's score on its task, and what that would be with this run disqualified. */
  now: figure,
  without: figure,
});
export type Stake = z.infer<typeof stakeSchema>;

const queuedSchema = runBriefSchema.extend({
  entry: idSchema,
  score: figure,
  /** How its board prints a score. */
  unit: z.enum(UNITS),
  /** Its entry's. Null for one that is unranked or not public. */
  rank: z.int().nullable(),
  stake: stakeSchema,
  /** Those that are open. */
  flags: z.array(runFlagSchema),
  /** For a disqualified run: the reason, or the newest reply or answer. */
  lastWord: recordSchema.nullable(),
});
export type ReviewItem = z.infer<typeof queuedSchema>;

const reviewQueueSchema = pageSchemaOf(queuedSchema).extend({
  total: z.int(),
  /** Whatever the filters. `unscanned` runs wait for the detectors. */
  waiting: z.object({ flagged: z.int(), replies: z.int(), unscanned: z.int() }),
});
export type ReviewQueue = z.infer<typeof reviewQueueSchema>;

export const citedChunkSchema = z.object({
  source: z.enum(LOG_SOURCES),
  chunk: z.coerce.number().int().positive(),
});
export type CitedChunk = z.infer<typeof citedChunkSchema>;

const flagDecisionSchema = z.strictObject({
  flags: flagIds.min(1, "must name at least one flag"),
  state: z.enum(["dismissed", "open"]),
  reason: reasonSchema.describe("Only maintainers see it"),
});
export type FlagDecision = z.infer<typeof flagDecisionSchema>;

const publicReason = z.strictObject({ reason: reasonSchema.describe("Whoever sees the run sees it") });
const disqualificationSchema = publicReason.extend({
  flags: flagIds.default([]).describe("The flags that this confirms. The lab sees their evidence"),
});
export type Disqualification = z.infer<typeof disqualificationSchema>;

const auditSchema = z.strictObject({
  audited: z.boolean().default(true).describe("False withdraws the mark"),
  note: textSchema(MAX_DECISION_CHARS).trim().min(1, "must say what was looked at, or why the mark goes"),
  revision: hashSchema
    .optional()
    .describe("That of the review which was read. It is refused if that is stale"),
});
export type AuditMark = z.infer<typeof auditSchema>;

const holdoutSchema = z.object({ task: slugSchema, title: z.string(), heldOut: z.boolean() });
export type Holdout = z.infer<typeof holdoutSchema>;

const failureRatesSchema = z.object({
  /** How many counted runs of public entries were read for failure modes, and of how many entries. */
  tagged: z.int(),
  entries: z.int(),
  modes: z.array(z.object({ mode: z.enum(FAILURE_MODES), runs: z.int(), rate: figure })),
});
/** A rate is among the runs that were read. With none read there is no rate. */
export type FailureRates = z.infer<typeof failureRatesSchema>;

const deciding = {
  method: "POST",
  access: "maintainer",
  params: byId,
  status: 201,
  response: doneSchema,
} as const;
const setting = { method: "PUT", access: "maintainer", params: byId, response: doneSchema } as const;
const reading = { method: "GET", access: "public" } as const;

export const integrityEndpoints = {
  listReviewQueue: {
    method: "GET",
    access: "maintainer",
    path: "/review-queue",
    summary: "Runs that wait for a person. Those that set a score come first, by their entries' ranks",
    query: reviewQuerySchema,
    response: reviewQueueSchema,
  },
  getRunReview: {
    ...reading,
    path: "/runs/{id}/review",
    summary:
      "A run's rulings, its lab's replies, its audit and failure modes, and the flags that the caller may see",
    params: byId,
    response: runReviewSchema,
  },
  decideFlags: {
    ...deciding,
    path: "/runs/{id}/review/flag-decisions",
    summary: "Dismiss some of a run's flags, or open them again",
    body: flagDecisionSchema,
  },
  disqualifyRun: {
    ...deciding,
    path: "/runs/{id}/review/disqualification",
    summary: "Disqualify a run, which then scores as one with no result. Its lab is told",
    body: disqualificationSchema,
  },
  reinstateRun: {
    ...deciding,
    path: "/runs/{id}/review/reinstatement",
    summary: "Withdraw a run's disqualification",
    body: publicReason,
  },
  replyToRuling: {
    ...deciding,
    access: "signed-in",
    path: "/runs/{id}/review/replies",
    summary: "Reply in public to a disqualification as the run's lab, or answer the lab as a maintainer",
    body: z.strictObject({
      text: textSchema(MAX_REPLY_CHARS).trim().min(1, "must not be empty"),
      as: z.enum(["lab", "maintainer"]).default("lab"),
    }),
  },
  auditRun: {
    ...deciding,
    path: "/runs/{id}/review/audits",
    summary: "Mark a graded run as audited, or withdraw that",
    body: auditSchema,
  },
  tagRun: {
    ...setting,
    path: "/runs/{id}/review/failures",
    summary: "Say which failure modes a run shows",
    body: z.strictObject({
      modes: modesSchema
        .nullable()
        .describe("Empty if it shows none. Null takes it out of the runs that were read"),
    }),
  },
  getEntryReview: {
    ...reading,
    path: "/entries/{id}/review",
    summary: "An entry's disqualified runs, its last audit, and whether its trajectories are public",
    params: byId,
    response: entryReviewSchema,
  },
  auditEntry: {
    ...deciding,
    path: "/entries/{id}/review/audits",
    summary: "Mark every counted result of an entry as audited, or withdraw that",
    body: auditSchema,
  },
  disqualifyEntry: {
    ...deciding,
    path: "/entries/{id}/review/disqualification",
    summary: "Disqualify every run of an entry that has ended, for one reason",
    body: publicReason,
  },
  shareTrajectories: {
    ...setting,
    access: "signed-in",
    path: "/entries/{id}/trajectories",
    summary: "Let whoever sees an entry read its finished runs' trajectories, but on held-out tasks",
    body: z.strictObject({ shared: z.boolean() }),
  },
  getFailureRates: {
    ...reading,
    path: "/benchmarks/{slug}/failure-modes",
    summary: "How often each failure mode was found, among the board's runs that were read for them",
    params: bySlug,
    response: failureRatesSchema,
  },
  listHoldouts: {
    ...reading,
    path: "/benchmarks/{slug}/held-out",
    summary: "Each task that a benchmark has published, and whether it is held out",
    params: bySlug,
    response: z.object({ tasks: z.array(holdoutSchema) }),
  },
  setHoldout: {
    ...setting,
    path: "/benchmarks/{slug}/held-out/{task}",
    summary:
      "Withhold a task's instruction, trajectories, papers and rubric from the public, or stop. It makes no new version",
    params: bySlug.extend({ task: slugSchema }),
    body: z.strictObject({ heldOut: z.boolean() }),
  },
} as const satisfies Record<string, Endpoint>;
